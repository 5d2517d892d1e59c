"""Share is offered only on the last board of a private game."""

import pytest

from bot.core.people import Person
from bot.core.wording import Wording
from bot.games.boards.last_board import last_board
from bot.games.model.visible import match_view
from tests.support import positions
from tests.support.positions import but


@pytest.mark.parametrize(("private", "last"), [(True, ["Share"]), (False, [])])
def test_only_a_private_games_last_board_offers_share(private, last):
    match = positions.dealt((Person(1, "Al"), Person(2, "Bo")), positions.PLAIN).settled(positions.NOW)
    board = last_board(Wording("en-US"), match_view(but(match, private=private)))
    assert [each.label for each in board.buttons] == ["Details", *last, "Rematch"]
