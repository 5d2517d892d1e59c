"""The environment and `.env`, as one frozen, checked value."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from io import StringIO
from os.path import expanduser, isfile
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from dotenv.parser import parse_stream

from bot.core.shards import Shards
from bot.storage.postgres import address as postgres_address

LARGEST_ENV_FILE = 64 * 1024
MOST_SHARDS = 10_000
_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
# Double quotes turn the \b and \n of C:\bot\new.db into control characters. This turns them back.
_BACKSLASHES = str.maketrans(
    {"\a": r"\a", "\b": r"\b", "\f": r"\f", "\n": r"\n", "\r": r"\r", "\t": r"\t", "\v": r"\v"}
)
# Spaces and quotes that come along when a value is pasted.
_PASTED_AROUND = " \t\r\n\u00a0\u200b\"'“”‘’"


class ConfigError(Exception):
    """Mistakes in the settings, one line to an argument. None quotes a value, which might be a secret."""


@dataclass(frozen=True)
class Config:
    """The operator's settings. `VARIABLES` says which variable gives each."""

    token: str | None = field(default=None, repr=False)
    database: Path | str = field(default=Path("casualty-war.db"), repr=False)  # a file or a PostgreSQL address
    api_url: str | None = None
    gateway_url: str | None = None
    cdn_url: str | None = None
    shards: Shards = field(default_factory=Shards)
    pictures: bool = True
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = None
    log_level: str = "INFO"
    on_heroku: bool = False
    names_database: bool = field(default=False, compare=False)  # whether DATABASE_URL is set
    doubts: tuple[str, ...] = field(default=(), compare=False)  # what is allowed, but probably not meant

    @property
    def fetches_avatars(self) -> bool:
        """Return whether there is an address for avatars. A stand-in's members must not be looked up at Discord."""
        return self.cdn_url is not None or self.api_url is None


class _Line(NamedTuple):
    """One `NAME=value` line of the `.env` file."""

    number: int
    name: str
    value: str


def load(environment: Mapping[str, str], env_file: Path) -> Config:
    """Read and check the settings. Raise a ConfigError that lists every mistake in their values.

    The environment wins over the file, and an empty value counts as none.
    """
    lines = _read_env_file(env_file)
    in_file = {line.name: line.value for line in lines}
    values = {}
    for source in (in_file, environment):
        for name, value in source.items():
            if text := value.strip(_PASTED_AROUND):
                values[name] = text

    parsed: dict[str, Any] = {}
    mistakes = []
    for name, (key, parse) in VARIABLES.items():
        try:
            if name in values:
                parsed[key] = parse(values[name])
        except ValueError as error:
            mistakes.append(f"{name} {error}.")
    shards = Shards(parsed.pop("shard_count", None), parsed.pop("shard_ids", None))
    if shards.ids and "SHARD_COUNT" not in values:
        mistakes.append("SHARD_IDS needs SHARD_COUNT: set that to the number of shards over all processes.")
    elif shards.ids and shards.total and max(shards.ids) >= shards.total:
        mistakes.append(f"SHARD_IDS count from 0, so with this SHARD_COUNT use 0 to {shards.total - 1}.")
    if mistakes:
        raise ConfigError(*mistakes)

    doubts = [*_doubts_about_repeats(env_file, lines), *_doubts_about_the_file(env_file, in_file, values)]
    database = parsed.get("database")
    if isinstance(database, Path) and "?" in values["DATABASE_URL"] and "?" not in str(database):
        doubts.append(f"DATABASE_URL has options after a ?, which are ignored: the file is {database}. Take them out.")
    return Config(
        **parsed, shards=shards, on_heroku="DYNO" in values, names_database=database is not None, doubts=tuple(doubts)
    )


def _doubts_about_repeats(env_file: Path, lines: list[_Line]) -> Iterator[str]:
    """Yield a warning for each variable to which the file gives different values."""
    for name in VARIABLES:
        its_lines = [line for line in lines if line.name == name]
        if len({line.value for line in its_lines}) > 1:
            numbers = " and ".join(str(line.number) for line in its_lines)
            yield f"{env_file} sets {name} on lines {numbers}, and the last one wins. Keep only the one you mean."


def _doubts_about_the_file(env_file: Path, in_file: Mapping[str, str], values: Mapping[str, str]) -> Iterator[str]:
    """Yield warnings of a misspelt name, a token that the environment hides, and a missing file.

    `in_file` holds the file's variables, and `values` those in force, from the file and the environment.
    """
    for name in in_file.keys() - VARIABLES.keys():
        for meant in get_close_matches(name, VARIABLES.keys() - values.keys(), n=1, cutoff=0.8):
            yield f"{env_file} sets {name}, which is not read. Did you mean {meant}?"
    token = values.get("DISCORD_TOKEN")
    if token and token not in in_file.get("DISCORD_TOKEN", token):
        yield f"DISCORD_TOKEN in the environment hides the one in {env_file}. Unset it to use that one."
    if not token and not env_file.is_file():
        misnamed = env_file.with_name(f"{env_file.name}.txt")
        if misnamed.exists():
            cure = f"Rename {misnamed}."
        elif env_file.with_name(".env.example").exists():
            cure = "Copy .env.example to make one."
        else:
            cure = "Run this in the bot's folder, or make one here."
        yield f"This folder has no {env_file}. {cure}"


def _read_env_file(path: Path) -> list[_Line]:
    """Return the lines of the file that give a value, or none if there is no file. Raise ConfigError if it is bad."""
    if not path.is_file():
        return []
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_ENV_FILE + 1)
    except OSError as error:
        raise ConfigError(f"{path} cannot be read ({error.strerror}). Check its permissions.") from None
    if len(content) > LARGEST_ENV_FILE:
        raise ConfigError(f"{path} is over {LARGEST_ENV_FILE // 1024} kB. Keep only its NAME=value lines.")
    try:
        decoded = content.decode(json.detect_encoding(content))
    except UnicodeError:
        raise ConfigError(f"{path} is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    lines = []
    for binding in parse_stream(StringIO(decoded, newline=None)):
        text = binding.original.string  # it begins with any blank lines before it
        blank_lines = text.count("\n") - text.lstrip().count("\n")
        number = binding.original.line + blank_lines
        lacks_equals_sign = binding.key and binding.value is None
        if binding.error or lacks_equals_sign:
            raise ConfigError(f"{path}, line {number}: write it as NAME=value, with any quote closed.")
        if binding.key and binding.value and not binding.value.startswith("#"):
            lines.append(_Line(number, binding.key.upper(), binding.value))
    return lines


def _parse_token(text: str) -> str:
    """Return the token without any "Bot " before it. Raise ValueError if other text was pasted with it."""
    token = text.removeprefix("Bot ").strip()
    is_one_word = re.fullmatch(r"[!-;=?-~]+", token)  # printable ASCII, but for the space, < and >
    if not is_one_word or "DISCORD_TOKEN" in token:
        raise ValueError("holds a space, a bracket or other stray text. Copy it again from the Developer Portal")
    return token


def _parse_database(text: str) -> Path | str:
    """Return the SQLite file or the PostgreSQL address that DATABASE_URL gives. Raise ValueError if it is neither."""
    scheme, is_url, rest = text.partition("://")
    if postgres_address.is_postgres(text):
        address = text.translate(_BACKSLASHES) if is_url else text
        postgres_address.parameters(address)  # so that a mistake in it is found here
        return address
    is_sqlite = scheme.lower().partition("+")[0] == "sqlite"  # SQLAlchemy's URLs name a driver after the +
    if is_sqlite and rest.startswith("/") and "\0" not in rest:
        as_written = expanduser(rest[1:])
        as_meant = as_written.translate(_BACKSLASHES).partition("?")[0]
        if re.search(r"\s#", as_meant) and not isfile(as_meant):  # Compose passes it on, and it would name a new file
            raise ValueError("has a comment after it. Put that on a line of its own")
        if as_meant not in ("", ":memory:"):
            # An older release took it as written, and may have stored games under that name.
            if isfile(as_written):
                return Path(as_written)
            return Path(as_meant)
    raise ValueError("must be like sqlite:///file.db, sqlite:////absolute/file.db or postgresql://user@host/name")


def _url_parser(*schemes: str) -> Callable[[str], str]:
    """Return a function that checks a URL for a host and one of these schemes, and drops any final slash."""

    def parse(text: str) -> str:
        with suppress(ValueError):
            parts = urlsplit(text)
            if parts.scheme in schemes and parts.hostname and parts.port != 0:
                return text.rstrip("/")
        beginnings = " or ".join(f"{scheme}://" for scheme in schemes)
        raise ValueError(f"must be a URL that begins with {beginnings}")

    return parse


def _number_parser(lowest: int, highest: int) -> Callable[[str], int]:
    """Return a function that parses a whole number from `lowest` to `highest`."""

    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 10 and lowest <= int(text) <= highest):
            raise ValueError(f"must be a whole number from {lowest} to {highest}")
        return int(text)

    return parse


def _parse_shard_ids(text: str) -> tuple[int, ...]:
    """Parse numbers and ranges, such as `0,1` or `0-3`, into sorted shard ids."""
    cure = "must be numbers like 0,1 or 0-3"
    ids: set[int] = set()
    for part in re.split(r"[\s,;]+", text.strip("[], ")):
        span = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part)
        if not span:
            raise ValueError(cure)
        first = int(span[1])
        last = int(span[2] or span[1])
        if last < first:
            raise ValueError(cure)
        ids.update(range(first, last + 1))
    return tuple(sorted(ids))


def _parse_switch(text: str) -> bool:
    on = ("on", "true", "yes", "1")
    off = ("off", "false", "no", "0")
    if text.lower() not in on + off:
        raise ValueError("must be on or off")
    return text.lower() in on


def _parse_log_level(text: str) -> str:
    level = "WARNING" if text.upper() == "WARN" else text.upper()
    if level not in _LOG_LEVELS:
        raise ValueError(f"must be one of {', '.join(_LOG_LEVELS)}")
    return level


# For each variable: the key that its value gets, and the function that parses it.
VARIABLES: dict[str, tuple[str, Callable[[str], object]]] = {
    "DISCORD_TOKEN": ("token", _parse_token),
    "DATABASE_URL": ("database", _parse_database),
    "DISCORD_API_URL": ("api_url", _url_parser("https", "http")),
    "DISCORD_GATEWAY_URL": ("gateway_url", _url_parser("wss", "ws")),
    "DISCORD_CDN_URL": ("cdn_url", _url_parser("https", "http")),
    "SHARD_COUNT": ("shard_count", _number_parser(1, MOST_SHARDS)),
    "SHARD_IDS": ("shard_ids", _parse_shard_ids),
    "PICTURES": ("pictures", _parse_switch),
    "METRICS_HOST": ("metrics_host", str),
    "METRICS_PORT": ("metrics_port", _number_parser(1, 65_535)),
    "LOG_LEVEL": ("log_level", _parse_log_level),
}
