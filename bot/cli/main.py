"""`casualty-war` and `python -m bot`."""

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
    def error(self, message: str) -> NoReturn:
        complain(f"{message}. See `{self.prog} --help`.")
        raise SystemExit(2)


def _at_least_one(text: str) -> int:
    digits = text.replace(",", "").replace("_", "")
    if not digits.isdecimal() or not 1 <= len(digits.lstrip("0")) <= 9:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 999,999,999")
    return int(digits)


def _days(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text):
        raise argparse.ArgumentTypeError("give a whole number of days, such as 30")
    return int(text)


def _two_levels(text: str) -> tuple[Level, Level]:
    names = text.lower().replace(",", " ").split()
    cure = f"give two of {', '.join(Level)}, like general,captain"
    for name in names:
        if name not in tuple(Level):
            raise argparse.ArgumentTypeError(f"{name[:20]!r} is not a level: {cure}")
    if len(names) != 2:
        raise argparse.ArgumentTypeError(f"a game has two players, not {len(names)}: {cure}")
    return Level(names[0]), Level(names[1])


def _is_id(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,19}", text)) and 0 < int(text) <= LARGEST_ID


def _server_id(text: str) -> int:
    if not _is_id(text.strip()):
        raise argparse.ArgumentTypeError("give a server's id, as `casualty-war servers` lists it")
    return int(text)


def _user_id(text: str) -> int:
    text = text.strip().removeprefix("<@").removesuffix(">")
    if not _is_id(text):
        raise argparse.ArgumentTypeError(
            "give a user's id: in Developer Mode, right-click them and choose Copy User ID"
        )
    return int(text)


def _channel_id(text: str) -> int:
    text = text.strip()
    if pasted := _CHANNEL_MENTION.fullmatch(text) or _CHANNEL_LINK.fullmatch(text):
        text = pasted[1]
    if not _is_id(text):
        raise argparse.ArgumentTypeError("give a channel's id or link: right-click the channel and choose Copy Link")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="casualty-war", description="A Discord bot for the card game Casualty War.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, target: str, summary: str, *aliases: str) -> argparse.ArgumentParser:
        made = commands.add_parser(name, aliases=aliases, help=summary, description=summary)
        made.set_defaults(target=target)
        return made

    run = command("run", "run:main", "Connect to Discord and serve.")
    run.add_argument("--or-demo", action="store_true", help="with no token, start the demo instead")
    run.add_argument(
        "--pause-on-failure", type=_at_least_one, metavar="SECONDS", help="for a supervisor that restarts it too soon"
    )
    demo = command("demo", "demo:main", "Play the real bot on a simulated server, with no token.")
    demo.add_argument("--text", action="store_true", help="print a game in the terminal instead of opening a browser")
    demo.add_argument("--tournament", action="store_true", help="show a small tournament of simulated members")
    demo.add_argument("--seed", help="deal the same cards each time")
    replay = command("replay", "replay:main", "Play game records by the rules, and check their deals and results.")
    replay.add_argument("file", metavar="FILE", help="one record, or one a line; - is standard input")
    replay.add_argument("--json", action="store_true", help="print one line of JSON a game")
    simulate = command("simulate", "simulate:main", "Play many games and report what they are like.")
    simulate.add_argument("--games", type=_at_least_one, default=10_000, metavar="N", help="default: 10,000")
    simulate.add_argument("--seed", metavar="S", help="play the same games each time")
    simulate.add_argument(
        "--players", type=_two_levels, metavar="A,B", help=f"play Tactics between two of: {', '.join(Level)}"
    )
    simulate.add_argument("--json", action="store_true", help="print the figures as JSON")
    simulate.add_argument("--achievements", action="store_true", help="also measure how rare each one is")
    backup = command("backup", "backup:main", "Write a dated, checked export into a folder, and print its path.")
    backup.add_argument("folder", type=Path, nargs="?", default="backups", metavar="FOLDER", help="default: backups")
    backup.add_argument("--keep", type=_at_least_one, metavar="N", help="keep only this database's newest N there")
    export = command("export", "backup:export", "Write the database to standard output as JSON Lines.")
    export.add_argument("file", nargs="?", help=argparse.SUPPRESS)
    restore = command("restore", "backup:restore", "Read a backup or an export into an empty database.", "import")
    restore.add_argument("file", metavar="FILE", help="what `backup` or `export` wrote; - is standard input")
    doctor = command("doctor", "doctor:main", "Check the settings, the database and the token; print the invite link.")
    doctor.add_argument(
        "--channel", type=_channel_id, metavar="ID", help="also try all that the bot does in this channel (id or link)"
    )
    servers = command("servers", "servers:show", "List each server's id, games, players, last activity and departure.")
    servers.add_argument("--json", dest="as_json", action="store_true", help="print the list as JSON")
    forget = command("forget", "deleting:forget", "Delete all that is stored about a server, or all that the bot left.")
    which = forget.add_mutually_exclusive_group(required=True)
    which.add_argument("server_id", type=_server_id, nargs="?", metavar="SERVER_ID", help="as `servers` lists it")
    which.add_argument("--departed", type=_days, metavar="DAYS", help="those that the bot left at least this long ago")
    erase = command("erase", "deleting:erase", "Erase one person, as /privacy does.")
    erase.add_argument("user_id", type=_user_id, metavar="USER_ID", help="their Discord id")
    for deleting in (forget, erase):
        deleting.add_argument("--yes", action="store_true", help="do not ask first")
    command("replace-daily-key", "daily_key:replace", "After a leak, replace the secret behind the coming daily deals.")
    return parser


def _stop_as_on_ctrl_c() -> None:
    """On SIGTERM too, asyncio then cancels the work in good order, and no scratch copy of the data is left behind."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it for a job in the background
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an old Windows code page has no suits
    options = vars(_parser().parse_args(argv))
    pause = options.pop("pause_on_failure", None)
    status = 1
    try:
        status = _carry_out(options)
    finally:
        if pause and status == 1:
            _pause(pause)
    return status


def _pause(seconds: int) -> None:
    """Wait before the exit, unless told to stop. Each start is a login, and 1,000 in a day reset the token."""
    complain(f"waiting {seconds} s before it exits, so that restarts do not use up Discord's logins.")
    _stop_as_on_ctrl_c()
    with suppress(KeyboardInterrupt):
        time.sleep(seconds)


def _carry_out(options: dict[str, Any]) -> int:
    """Run the command, and return its exit status."""
    module, _, function = options.pop("target").partition(":")
    if module == "backup" and threading.current_thread() is threading.main_thread():
        _stop_as_on_ctrl_c()
    try:
        # Imported only now, so that `replay` and `--help` do not wait for discord.py.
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
