"""How a user's mistake is reported: in one line that names the cause and the cure."""

import errno
import sys
from importlib.util import find_spec


class Mistake(Exception):
    """A failure that the user can cure. Each argument is printed as one line, with no traceback."""


def printable(text: str) -> str:
    """Escape unprintable characters, so that text from a file or an argument cannot steer the terminal."""
    characters = []
    for character in text:
        if character.isprintable():
            characters.append(character)
        else:
            characters.append(ascii(character)[1:-1])  # without the quotes
    return "".join(characters)


def counted(number: int, noun: str) -> str:
    """Return the number with its noun, such as "1 game" or "1,200 games"."""
    suffix = "" if number == 1 else "s"
    return f"{number:,} {noun}{suffix}"


def complain(line: str) -> None:
    """Print a line on standard error, after the program's name."""
    print(f"casualty-war: {printable(line)}", file=sys.stderr)


def cause_and_cure(error: OSError, usual_cure: str) -> str:
    """Describe the error and what to do about it, which is `usual_cure` unless the disk is full."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full. Free some space, and try again"
    return f"{error.strerror or error}. {usual_cure}"


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Raise a Mistake that says how to install the optional `extra` if any of its modules is missing."""
    if not all(map(find_spec, modules)):
        install = f'{sys.executable} -m pip install ".[{extra}]"'
        raise Mistake(f"{purpose} needs the {extra} extra. In the project's folder, run: {install}")
