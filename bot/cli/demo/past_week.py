"""The week before the visitor came. Its games are dealt, played and counted as any are, but never posted."""

from itertools import combinations, count

import simcord

from bot.cli.demo.simulation import Simulation, SkippingClock
from bot.core.clock import DAY
from bot.core.languages import ENGLISH
from bot.core.people import Action, Avatar, Person
from bot.core.times import UTC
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
    """Play the seven days up to today. On each, one pair plays both modes, and everybody plays the daily deal."""
    today = clock.time
    week = _Week(sim)
    pairs = list(combinations(week.skills, 2))
    for days_ago in reversed(range(7)):
        clock.time = today - days_ago * DAY
        first, second = pairs[days_ago % len(pairs)]
        for mode in CLASSIC, TACTICS:
            await week.play(first, second, mode)
        if days_ago:
            await week.add_random_daily_deal()
        else:
            await daily.make_deal(sim.bot.db, Day.at(today, UTC))
        for person in week.skills:
            await week.play_daily(person)


def _as_person(member: simcord.MemberActor) -> Person:
    assert member.user.avatar
    return Person(member.id, member.name, member.name, Avatar(member.id, member.user.avatar))


class _Week:
    """The simulated members' past games, which are played by calling the services, without Discord."""

    def __init__(self, sim: Simulation) -> None:
        assert sim.bot.user
        self._sim = sim
        self._db = sim.bot.db
        self._bot = Person(sim.bot.user.id, sim.bot.user.name)
        self._ids = count(1)
        self.skills = dict(zip(map(_as_person, sim.simulated), _SKILLS, strict=True))

    async def play(self, first: Person, second: Person, mode: Mode) -> None:
        """Play and store a whole friendly game between two members."""
        action = self._new_action(first)
        async with self._db.transaction() as tx:
            for person in first, second:
                await members.save(tx, action.guild_id, person)
            challenge = await lifecycle.new_challenge(
                tx, action, second, Terms(mode, mode.usual_round_limit), Friendly()
            )
            await self._play_out(tx, Match.dealt(challenge, action.id, tx.now))

    async def add_random_daily_deal(self) -> None:
        """Store a random daily deal for the clock's day. Picking a good one, as the bot does, would slow the start."""
        async with self._db.transaction() as tx:
            day = Day.at(tx.now, UTC)
            secret = tx.new_secret()
            await daily_store.add_deal(tx, Deal(day, secret, DailyScore(par_of(deal(secret, day.salt)))))

    async def play_daily(self, person: Person) -> None:
        """Play and store the person's attempt at the daily deal of the clock's day."""
        attempt = await daily.open_attempt(self._db, self._new_action(person), self._bot)
        async with self._db.transaction() as tx:
            await self._play_out(tx, attempt)

    async def _play_out(self, tx: Transaction, match: Match) -> None:
        """Play the match to its end, with each player choosing at their level, and save its result unannounced."""
        while match.is_open:
            seat = match.to_move[0]
            skill = self.skills[match.players[seat]]
            seed = str(match.id)
            reserve = choose(skill, match.game, seat, seed) if match.must_choose(seat) else None
            match = match.flipped_by(seat, tx.now, reserve)
        await lifecycle.save_quietly(tx, await lifecycle.run_finish_hooks(tx, match))

    def _new_action(self, person: Person) -> Action:
        """Return what stands for a new interaction by this person in the demo's channel."""
        assert self._sim.channel.guild
        return Action(next(self._ids), self._sim.channel.guild.id, self._sim.channel.id, person, ENGLISH)
