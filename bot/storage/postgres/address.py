"""A PostgreSQL address as a provider hands it out or psql takes it: a URL, or `key=value` pairs."""

import re
from urllib.parse import parse_qsl, unquote

DEFAULT_PORT = "5432"

_SCHEME = re.compile(r"(?:psql\s+['\"]?|jdbc:)?postgres(?:ql)?(?:\+\w*)?://", re.IGNORECASE)
_HOST = r"(?:\[[^\]@/]+\]|[^\[\]@:/?#,]*)(?::\d*)?"
_AFTER_PASSWORD = re.compile(
    rf"""
    (?P<hosts> {_HOST} (?:,{_HOST})* )
    (?: / (?P<dbname> [^/?\#]* | [^@?\#]* ) )?
    (?: \? (?P<query> (?: [\w.-]+ = [^&\#]*+ &* )* ) )?
    (?: \# [^@]* )?
    """,
    re.VERBOSE,
)
# The last quote may be missing, since quotes are stripped from the ends of every setting.
_PAIR = re.compile(r"(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*+)(?:'|$)|(?!')((?:[^\s\\]|\\.)*+))(?:\s+|$)")
_NAMES_A_DATABASE = {"host", "hostaddr", "dbname", "service"}


def is_postgres(text: str) -> bool:
    """Return whether a text is a PostgreSQL address, as a URL or as `key=value` pairs."""
    if _SCHEME.match(text):
        return True
    return any(name in _NAMES_A_DATABASE for name in _parse_pairs(text))


def parameters(text: str) -> dict[str, str]:
    """Return the parameters that an address sets, under libpq's names, or raise ValueError.

    The error's message never quotes the address, which holds the password.
    """
    scheme = _SCHEME.match(text)
    values = _parse_url(text[scheme.end() :]) if scheme else _parse_pairs(text)
    if values.get("password") == "[YOUR-PASSWORD]":
        raise ValueError("still has the provider's [YOUR-PASSWORD]. Put the password there, without the brackets")
    if not re.fullmatch(r"[\d,]*", values.get("port", "")):
        raise ValueError("has a port that is not a number. Copy it again from the provider")
    return {name: value for name, value in values.items() if value}


def _parse_pairs(text: str) -> dict[str, str]:
    """Parse `key=value` pairs, whose values may be quoted. Return an empty dict unless the whole text is such pairs."""
    values = {}
    position = 0
    while position < len(text):
        pair = _PAIR.match(text, position)
        if not pair:
            return {}
        name, quoted, bare = pair.groups(default="")
        values[name] = re.sub(r"\\(.)", r"\1", quoted or bare)
        position = pair.end()
    return values


def _parse_url(text: str) -> dict[str, str]:
    """Parse the part of a URL after its scheme into libpq's parameters.

    What stands before the `?` wins over the same parameter in the query.
    """
    login, rest = _split_after_password(text)
    user, _, password = login.partition(":")
    servers = [_host_and_port(server) for server in rest["hosts"].split(",")]
    hosts = [host for host, _ in servers]
    ports = [port for _, port in servers]
    values = dict(parse_qsl(rest["query"] or ""))
    before_query = {"user": user, "password": password, "host": ",".join(hosts), "dbname": rest["dbname"]}
    if before_query["host"] == "localhost" and "host" in values:  # Prisma's way to name a socket
        del before_query["host"]
    for name, value in before_query.items():
        if value:
            values[name] = unquote(value)
    if any(ports):
        values["port"] = ",".join(port or DEFAULT_PORT for port in ports)
    return values


def _split_after_password(text: str) -> tuple[str, re.Match[str]]:
    """Split a URL without its scheme into `user:password` and a match of the rest, or raise ValueError.

    People paste passwords with @, /, ? or # in them. So a password ends at the first @ after which the rest makes
    sense.
    """
    if rest := _AFTER_PASSWORD.fullmatch(text):
        return "", rest
    for at in re.finditer("@", text):
        if rest := _AFTER_PASSWORD.fullmatch(text, at.end()):
            return text[: at.start()], rest
    raise ValueError("cannot be read. Write it as postgresql://user:password@host:5432/name?option=value")


def _host_and_port(text: str) -> tuple[str, str]:
    """Split `host:port`, giving an empty port if there is none. An IPv6 host keeps its brackets."""
    if text.endswith("]") or ":" not in text:
        return text, ""
    host, _, port = text.rpartition(":")
    return host, port
