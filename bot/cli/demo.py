"""`demo`: the real bot on a simulated server."""

import asyncio
from contextlib import suppress

from bot.cli.mistakes import require_extra


def main(text: bool, tournament: bool = False, seed: str | None = None) -> int:
    require_extra("demo", "the demo", "simcord", *(() if text else ("av", "linkify_it", "regex")))
    from bot.cli import demo_browser, demo_text

    with suppress(KeyboardInterrupt):  # which is how the visitor is told to end it
        asyncio.run((demo_text if text else demo_browser).show(tournament=tournament, seed=seed))
    return 0
