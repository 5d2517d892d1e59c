"""The question before a deletion, and the progress bar of a long command."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from bot.cli.mistakes import Mistake, printable


def confirm(question: str) -> None:
    """Ask before a deletion. Raise a Mistake if the answer is not yes, or there is no terminal to ask on."""
    if not sys.stdin or not sys.stdin.isatty():
        raise Mistake("there is no terminal to ask on, so nothing was deleted. Add --yes to delete without asking.")
    print(f"{printable(question)} This cannot be undone. [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Mistake("nothing was deleted. Answer y to delete.")


@contextmanager
def progress(title: str, total: int | None = None, *, shown: bool = True) -> Iterator[Callable[[int], None]]:
    """Show a progress bar on standard error, if that is a terminal. Yield a function that sets how much is done."""
    stderr = Console(stderr=True)
    hidden = not (shown and stderr.is_terminal)
    with Progress(console=stderr, transient=True, redirect_stdout=False, disable=hidden) as bar:
        task = bar.add_task(title, total=total)
        yield lambda done: bar.update(task, completed=done)
