"""Fixtures that the tests of games share."""

import pytest

from tests.support.boards import rest


@pytest.fixture
async def in_thread(live):
    """Return Ann and Bob's board, which is in a thread because two others have the channel."""
    await live.deal(live.cy, live.mod)
    await live.deal()
    await rest(live)
    return live.channel.threads[0].messages[0]
