"""Helpers that open a tournament as Ann, among members that the test names."""

from tests.support.boards import rest


async def sign_up(live, *others, **options):
    """Open a tournament as Ann, have these members join, and return its message."""
    overview = await live.run(live.ann, "tournament", **options)
    for member in others:
        await live.press(member, overview, "Join")
    return overview


async def start(live, *others, **options):
    """Open a tournament and start it, so that its first games are dealt, and return its message."""
    overview = await sign_up(live, *others, **options)
    await live.press(live.ann, overview, "Start")
    await rest(live)
    return overview
