"""`demo`: the real bot on a simulated server."""

import asyncio
from contextlib import suppress

from bot.cli.mistakes import require_extra


def main(text: bool, tournament: bool = False, seed: str | None = None) -> int:
    """Run the demo in a browser, or with `text` in the terminal."""
    modules = ["simcord"]
    if not text:
        modules += ["av", "linkify_it", "regex"]  # simcord's page needs these
    require_extra("demo", "the demo", *modules)
    from bot.cli.demo import browser, terminal

    with suppress(KeyboardInterrupt):  # the visitor is told to end it with Ctrl-C
        if text:
            asyncio.run(terminal.show(tournament=tournament, seed=seed))
        else:
            asyncio.run(browser.show(tournament=tournament, seed=seed))
    return 0
