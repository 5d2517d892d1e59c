"""The week before the visitor came. Its games are dealt, played and booked as any are, but were never on show."""

from itertools import combinations, count

import simcord

from bot.cli.demo.simulation import Simulation, SkippingClock
from bot.core.clock import DAY
from bot.core.languages import ENGLISH
from bot.core.people import Action, Avatar, Person
from bot.core.timezones import UTC
from bot.features.daily import service as daily
from bot.features.daily import store as daily_store
from bot.features.daily.model import Deal
from bot.games.model.day import Day
from bot.games.model.match import Match
from bot.games.model.modes import CLASSIC, TACTICS, Mode
from bot.games.model.origin import Friendly
from bot.games.model.terms import Terms
from bot.games.service import lifecycle
from bot.storage import members
from bot.storage.database import Transaction
from engine import Level, choose, deal
from engine.daily import DailyScore, par_of

_SKILLS = (Level.GENERAL, Level.GENERAL, Level.CAPTAIN, Level.RECRUIT)  # of each simulated member


async def play_past_week(sim: Simulation, clock: SkippingClock) -> None:
    """Each day up to today, one pair plays both modes, and everybody the daily deal."""
    today, week = clock.time, _Week(sim)
    pairs = list(combinations(week.skills, 2))
    for days_ago in reversed(range(7)):
        clock.time = today - days_ago * DAY
        for mode in CLASSIC, TACTICS:
            await week.play(*pairs[days_ago % len(pairs)], mode)
        await (week.deal_unpicked() if days_ago else daily.make_deal(sim.bot.db, Day.at(today, UTC)))
        for person in week.skills:
            await week.play_daily(person)


def _person(member: simcord.MemberActor) -> Person:
    assert member.user.avatar
    return Person(member.id, member.name, member.name, Avatar(member.id, member.user.avatar))


class _Week:
    def __init__(self, sim: Simulation) -> None:
        assert sim.bot.user
        self._sim, self._db = sim, sim.bot.db
        self._bot = Person(sim.bot.user.id, sim.bot.user.name)
        self._ids = count(1)
        self.skills = dict(zip(map(_person, sim.simulated), _SKILLS, strict=True))

    async def play(self, first: Person, second: Person, mode: Mode) -> None:
        action = self._action(first)
        async with self._db.transaction() as tx:
            for person in first, second:
                await members.save(tx, action.guild_id, person)
            made = await lifecycle.new_challenge(tx, action, second, Terms(mode, mode.usual_round_limit), Friendly())
            await self._play_out(tx, Match.dealt(made, action.id, tx.now))

    async def deal_unpicked(self) -> None:
        """A pick for each past day would make the start too slow."""
        async with self._db.transaction() as tx:
            day, secret = Day.at(tx.now, UTC), tx.new_secret()
            await daily_store.add_deal(tx, Deal(day, secret, DailyScore(par_of(deal(secret, day.salt)))))

    async def play_daily(self, person: Person) -> None:
        attempt = await daily.take_up(self._db, self._action(person), self._bot)
        async with self._db.transaction() as tx:
            await self._play_out(tx, attempt)

    async def _play_out(self, tx: Transaction, match: Match) -> None:
        while match.is_open:
            seat = match.to_move[0]
            skill, seed = self.skills[match.players[seat]], str(match.id)
            reserve = choose(skill, match.game, seat, seed) if match.must_choose(seat) else None
            match = match.flipped_by(seat, tx.now, reserve)
        await lifecycle.save_quietly(tx, await lifecycle.run_finish_hooks(tx, match))

    def _action(self, person: Person) -> Action:
        assert self._sim.channel.guild
        return Action(next(self._ids), self._sim.channel.guild.id, self._sim.channel.id, person, ENGLISH)
