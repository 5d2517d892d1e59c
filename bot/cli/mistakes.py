"""A user's mistake gets one line that names the cause and the cure."""

import sys
from importlib.util import find_spec


class Mistake(Exception):
    pass


def printable(text: str) -> str:
    """Text from a file or an argument must not be able to steer the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def complain(line: str) -> None:
    print(f"casualty-war: {printable(line)}", file=sys.stderr)


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        install = f'{sys.executable} -m pip install ".[{extra}]"'
        raise Mistake(f"{purpose} needs the {extra} extra. In the project's folder, run: {install}")
