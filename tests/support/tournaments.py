"""A tournament that Ann opens."""

from tests.support.boards import rest


async def sign_up(live, *others, **options):
    """Open one, which these members join. Returns its message."""
    overview = await live.run(live.ann, "tournament", **options)
    for member in others:
        await live.press(member, overview, "Join")
    return overview


async def start(live, *others, **options):
    """Open one and start it, so that its first games are dealt. Returns its message."""
    overview = await sign_up(live, *others, **options)
    await live.press(live.ann, overview, "Start")
    await rest(live)
    return overview
