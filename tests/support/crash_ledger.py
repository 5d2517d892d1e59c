"""What the players of one game did and were told, to which the stored game is held."""

import time
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from bot.core.wording import label
from bot.games.model.match import Match, Status
from bot.games.model.play import kept_cards, reserves_of
from bot.games.store import matches
from engine import Game, hold
from tests.standin import Interaction

FLIP = None  # a move that keeps no card. Any other is the card's place and its label


class Move(NamedTuple):
    turn: tuple[int, int]  # the round and the seat
    kept: tuple[int, str] | None
    interaction: Interaction
    sent_at: float


class Ledger:
    """The record of what one game's players did and were told.

    `players` are the people, by seat. `began` is the command that made the game, unless a tournament did.
    """

    def __init__(self, outages, kind, match_id, channel, players, began=None):
        self.outages = outages
        self.kind = kind
        self.id = match_id
        self.channel = channel
        self.players = players
        self.moves = {}  # turn -> what was kept
        self.figures = Counter()
        self.messages = {}  # all that were ever on show, since the stand-in keeps only a channel's latest
        self.deferred = set()  # ids of interactions
        self.is_lost = False
        self.is_over = False
        self.was_accepted = False
        self._began = began
        self._under_way = None
        self._times = []
        outages.watched.add(self)

    def __repr__(self):
        return f"<{self.kind} {self.id}>"

    @property
    def round(self):
        last = max((number for number, _ in self.moves), default=1)
        return last if self.to_move(last) else last + 1

    def to_move(self, number):
        return [seat for seat in range(len(self.players)) if (number, seat) not in self.moves]

    def boards(self):
        """Return every message on show with a button of this game, oldest first."""
        for place in (self.channel, *self.channel.threads):
            self.messages |= place.by_id
        shown = [each for _, each in sorted(self.messages.items()) if not each.deleted]
        return [each for each in shown if str(self.id) in game_ids(each)]

    async def ask(self, interaction, *, public=False):
        """Await an interaction and note its messages, counting no move. Return False if a kill came first."""
        answered = await self.outages.answer(interaction, public=public)
        if interaction.deferred:
            self.deferred.add(str(interaction.id))
        self.messages |= {each.id: each for each in interaction.messages if each.private and each.buttons}
        self.boards()
        return answered

    async def move(self, turn, kept, interaction):
        """Await a move and note it. Return True if it counted although a kill took its answer."""
        self._under_way = Move(turn, kept, interaction, time.time())
        if await self.ask(interaction, public=len(self.players) == 2):
            self._count()
        else:
            self.figures["met a kill"] += 1
        return turn in self.moves and not interaction.answered

    async def check(self, tx):
        """Check the stored game against this ledger, and return it.

        Only the one move that was under way and unanswered may have gone either way.
        """
        match = await matches.by_id(tx, self.id)
        if not match:
            may_be_lost = self._began and not self._began.answered
            assert may_be_lost, f"{self} was shown, and is lost"
            self.is_lost = True
            self.outages.watched.discard(self)
            return None
        self._began = None
        assert isinstance(match, Match) or not self.was_accepted, f"{self} was accepted, and is not dealt"
        stored = {turn: kept for turn, kept in _stored_moves(match).items() if turn[1] < len(self.players)}
        if (move := self._under_way) and (move.interaction.answered or move.turn in stored):
            self.figures["stored but unanswered"] += not move.interaction.answered
            self._count()
        self._under_way = None
        if stored != self.moves and self._clock_ran_out(match):
            self.figures["left to the clock"] = 1
            self.moves = stored
        lost = self.moves.items() - stored.items()
        extra = stored.items() - self.moves.items()
        assert stored == self.moves, f"{self}: made but not stored {lost}, stored but not made {extra}"
        self.is_over = match.status is Status.FINISHED
        if self.is_over:
            self.outages.watched.discard(self)
        return match

    def _count(self):
        move = self._under_way
        self._under_way = None
        self.moves[move.turn] = move.kept
        self._times.append(move.sent_at)

    def _clock_ran_out(self, match):
        """Return whether a tournament's clock may have moved for a player.

        Its minute cannot be made longer, and kills can keep a board from its players for that long.
        """
        if not match.origin.is_in_tournament:
            return False
        speed = self.outages.speed
        since = float(self.outages.bot.env.get("SINCE", 0))
        times = [since + (match.play.started_at - since) / speed, *self._times, time.time()]
        return any((later - earlier) * speed > 0.9 * match.clock.turn_seconds for earlier, later in pairwise(times))


def game_ids(message):
    return {key for custom_id in message.buttons.values() for key in custom_id.split(":")[2:3]}


def _stored_moves(match):
    if not isinstance(match, Match):
        return {}
    moves = {}
    game = Game.start(match.play.dealt, match.terms.round_limit)
    for number in range(1, match.next_round):
        reserves = reserves_of(match.play.choices[number - 1]) if match.play.choices else (None, None)
        for seat, card in enumerate(kept_cards(game.decks, reserves)):
            moves[number, seat] = FLIP if card is None else (reserves[seat], label(card))
        game, _ = (hold(game, reserves) if match.play.choices else game).play()
    assert game.decks == match.game.decks, f"the moves of {match.id} do not lead to its decks"
    if (seat := match.flipped) is not None:
        place = match.play.waiting.reserve
        moves[match.next_round, seat] = FLIP if place is None else (place, label(game.decks[seat][place]))
    return moves
