"""Playing the daily deal by its buttons."""

from engine import Game, Level, choose, deal, hold
from engine.daily import DAILY_ROUNDS
from engine.measures import LEAD
from engine.review import Position
from engine.tactics import has_choice
from tests.support import tactics


async def finish(live, player, board=None, place=0, channel=None):
    """Keep the card in one place every round, and return the last board."""
    board = board or await live.run(player, "daily", channel)
    while tactics.is_in_play(board):
        await tactics.choose(live, player, board, 0, place)
    return board


def best_card(game):
    return Position(game, 0, Level.CAPTAIN, LEAD).best


def highest_card(game):
    """Return the obvious choice, which par always beats."""
    return choose(Level.CAPTAIN, game, 0, "")


async def attempt(live, player, keep, channel=None):
    """Play today's deal by a function from the game to a place in the hand, and return the last board."""
    board = await live.run(player, "daily", channel)
    stored = next(each for each in await live.export("game") if int(each["id"]) == tactics.match_id(board))
    game = Game.start(deal(stored["secret"], stored["salt"]), DAILY_ROUNDS)
    while not game.outcome:
        mine = keep(game) if has_choice(game, 0) else None
        await tactics.choose(live, player, board, 0, mine or 0)
        game, _ = hold(game, (mine, choose(Level.CAPTAIN, game, 1, ""))).play()
    return board


async def table(live, period="all", member=None, channel=None):
    return (await live.run(member or live.mod, "leaderboard", channel, mode="daily", period=period)).text
