"""The entry point of `casualty-war` and `python -m bot`: it parses the arguments and runs a command."""

import argparse
import io
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from bot import __version__
from bot.cli.config import ConfigError
from bot.cli.mistakes import Mistake, cause_and_cure, complain
from bot.core.people import LARGEST_ID
from engine import Level

_CHANNEL_MENTION = re.compile(r"<#(\d+)>")
_CHANNEL_LINK = re.compile(r"<?https://(?:\w+\.)?discord(?:app)?\.com/channels/(?:\d+|@me)/(\d+)(?:/\d+)?/?>?")


class _Parser(argparse.ArgumentParser):
    """An argument parser that reports a mistake in one line, without the usage."""

    def error(self, message: str) -> NoReturn:
        complain(f"{message}. See `{self.prog} --help`.")
        raise SystemExit(2)


def _parse_count(text: str) -> int:
    """Parse a whole number from 1 to 999,999,999, which may be written with commas or underscores."""
    digits = text.replace(",", "").replace("_", "")
    if not digits.isdecimal() or not 1 <= len(digits.lstrip("0")) <= 9:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 999,999,999")
    return int(digits)


def _parse_days(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text):
        raise argparse.ArgumentTypeError("give a whole number of days, such as 30")
    return int(text)


def _parse_two_levels(text: str) -> tuple[Level, Level]:
    """Parse the levels of two computer players, such as `general,captain`."""
    names = text.lower().replace(",", " ").split()
    cure = f"give two of {', '.join(Level)}, like general,captain"
    for name in names:
        if name not in tuple(Level):
            raise argparse.ArgumentTypeError(f"{name[:20]!r} is not a level: {cure}")
    if len(names) != 2:
        raise argparse.ArgumentTypeError(f"a game has two players, not {len(names)}: {cure}")
    return Level(names[0]), Level(names[1])


def _is_id(text: str) -> bool:
    """Return whether the text is a number that could be a Discord id."""
    return bool(re.fullmatch(r"[0-9]{1,19}", text)) and 0 < int(text) <= LARGEST_ID


def _parse_server_id(text: str) -> int:
    if not _is_id(text.strip()):
        raise argparse.ArgumentTypeError("give a server's id, as `casualty-war servers` lists it")
    return int(text)


def _parse_user_id(text: str) -> int:
    """Parse a user's id, a mention such as `<@123>`, or the hash that an erasure logs, which is negative."""
    text = text.strip().removeprefix("<@").removesuffix(">").removeprefix("hash=")
    if not _is_id(text.removeprefix("-")):
        raise argparse.ArgumentTypeError(
            "give a user's id: in Developer Mode, right-click them and choose Copy User ID"
        )
    return int(text)


def _parse_channel_id(text: str) -> int:
    """Parse a channel's id, a mention of the channel, or a link to it or to one of its messages."""
    text = text.strip()
    pasted = _CHANNEL_MENTION.fullmatch(text) or _CHANNEL_LINK.fullmatch(text)
    if pasted:
        text = pasted[1]
    if not _is_id(text):
        raise argparse.ArgumentTypeError("give a channel's id or link: right-click the channel and choose Copy Link")
    return int(text)


def _build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="casualty-war", description="A Discord bot for the card game Casualty War.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add_command(name: str, target: str, summary: str, *aliases: str) -> argparse.ArgumentParser:
        """Add a command. `target` is `module:function` within `bot.cli`, and gets the options as keywords."""
        subparser = commands.add_parser(name, aliases=aliases, help=summary, description=summary)
        subparser.set_defaults(target=target)
        return subparser

    run = add_command("run", "run:main", "Connect to Discord and serve.")
    run.add_argument("--or-demo", action="store_true", help="with no token, start the demo instead")
    run.add_argument(
        "--pause-on-failure", type=_parse_count, metavar="SECONDS", help="for a supervisor that restarts it too soon"
    )

    demo = add_command("demo", "demo:main", "Play the real bot on a simulated server, with no token.")
    demo.add_argument("--text", action="store_true", help="print a game in the terminal instead of opening a browser")
    demo.add_argument("--tournament", action="store_true", help="show a small tournament of simulated members")
    demo.add_argument("--seed", help="deal the same cards each time")

    replay = add_command("replay", "replay:main", "Play game records by the rules, and check their deals and results.")
    replay.add_argument("file", metavar="FILE", help="one record, or one a line; - is standard input")
    replay.add_argument("--json", action="store_true", help="print one line of JSON a game")

    simulate = add_command("simulate", "simulate:main", "Play many games and report what they are like.")
    simulate.add_argument("--games", type=_parse_count, default=10_000, metavar="N", help="default: 10,000")
    simulate.add_argument("--seed", metavar="S", help="play the same games each time")
    simulate.add_argument(
        "--players", type=_parse_two_levels, metavar="A,B", help=f"play Tactics between two of: {', '.join(Level)}"
    )
    simulate.add_argument("--json", action="store_true", help="print the figures as JSON")
    simulate.add_argument("--achievements", action="store_true", help="also measure how rare each one is")

    backup = add_command("backup", "backup:backup", "Write a dated, checked export into a folder, and print its path.")
    backup.add_argument("folder", type=Path, nargs="?", default="backups", metavar="FOLDER", help="default: backups")
    backup.add_argument("--keep", type=_parse_count, metavar="N", help="keep only this database's newest N there")

    export = add_command("export", "backup:export", "Write the database to standard output as JSON Lines.")
    export.add_argument("file", nargs="?", help=argparse.SUPPRESS)

    restore = add_command("restore", "backup:restore", "Read a backup or an export into an empty database.", "import")
    restore.add_argument("file", metavar="FILE", help="what `backup` or `export` wrote; - is standard input")

    doctor = add_command(
        "doctor", "doctor:main", "Check the settings, the database and the token; print the invite link."
    )
    doctor.add_argument(
        "--channel",
        type=_parse_channel_id,
        metavar="ID",
        help="also try all that the bot does in this channel (id or link)",
    )

    servers = add_command(
        "servers", "servers:show", "List each server's id, games, players, last activity and departure."
    )
    servers.add_argument("--json", dest="as_json", action="store_true", help="print the list as JSON")

    forget = add_command(
        "forget", "deleting:forget", "Delete all that is stored about a server, or all that the bot left."
    )
    which_servers = forget.add_mutually_exclusive_group(required=True)
    which_servers.add_argument(
        "server_id", type=_parse_server_id, nargs="?", metavar="SERVER_ID", help="as `servers` lists it"
    )
    which_servers.add_argument(
        "--departed", type=_parse_days, metavar="DAYS", help="those that the bot left at least this long ago"
    )

    erase = add_command("erase", "deleting:erase", "Erase one person, as /privacy does.")
    erase.add_argument(
        "user_id", type=_parse_user_id, metavar="USER_ID", help="their Discord id, or the hash in the log"
    )
    for deleting in (forget, erase):
        deleting.add_argument("--yes", action="store_true", help="do not ask first")

    add_command(
        "replace-daily-key", "daily_key:replace", "After a leak, replace the secret behind the coming daily deals."
    )
    return parser


def _stop_as_on_ctrl_c() -> None:
    """Make SIGTERM act as Ctrl-C does.

    asyncio then cancels the work in good order, and no scratch copy of the data is left behind.
    """
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it for a job in the background
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, and return its exit status.

    With `--pause-on-failure`, wait after a failure or a crash before going on to exit.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an old Windows code page has no suits
    options = vars(_build_parser().parse_args(argv))
    pause = options.pop("pause_on_failure", None)
    status = 1
    try:
        status = _run_command(options)
    finally:
        if pause and status == 1:
            _pause_before_exit(pause)
    return status


def _pause_before_exit(seconds: int) -> None:
    """Wait before the exit, unless told to stop. Each start is a login, and 1,000 in a day reset the token."""
    complain(f"waiting {seconds} s before it exits, so that restarts do not use up Discord's logins.")
    _stop_as_on_ctrl_c()
    with suppress(KeyboardInterrupt):
        time.sleep(seconds)


def _run_command(options: dict[str, Any]) -> int:
    """Run the command that `options["target"]` names, and return its exit status.

    A failure that the user can cure is printed without a traceback.
    """
    module, _, function = options.pop("target").partition(":")
    if module == "backup" and threading.current_thread() is threading.main_thread():
        _stop_as_on_ctrl_c()
    try:
        # The import is late, so that `replay` and `--help` do not wait for discord.py.
        command: Callable[..., int] = getattr(import_module(f"bot.cli.{module}"), function)
        status = command(**options)
        sys.stdout.flush()
    except (Mistake, ConfigError) as mistake:
        for line in mistake.args:
            complain(line)
    except ModuleNotFoundError as missing:
        install = f"{sys.executable} -m pip install -r requirements.txt"
        complain(f"this version needs the package {missing.name}. In the project's folder, run: {install}")
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would fail again at exit
        if not isinstance(error, BrokenPipeError):
            complain(f"{cause_and_cure(error, 'Check the disk and where the output goes, then try again')}.")
    else:
        return status
    return 1
