"""An arena's table fits a phone's screen."""

import pytest

from bot.core.languages import catalogues
from bot.core.wording import Wording
from bot.features.tournaments.live_message import TournamentSource
from tests.support.largest_tournaments import arenas
from tests.support.phone import phone

TALLEST_TABLE = 844  # a phone's whole screen


@pytest.mark.slow
@pytest.mark.parametrize("stage", [1, 2], ids=["wins", "forfeits"])
async def test_a_full_arenas_table_fits_a_phone(stage):
    running = list(arenas("Maximiliane"))[stage]
    async with phone() as screen:
        heights = await screen.heights({each: TournamentSource(running).render(Wording(each)) for each in catalogues()})
    assert max(heights.values()) <= TALLEST_TABLE, heights
