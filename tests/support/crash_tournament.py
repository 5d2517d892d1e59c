"""A knockout or an arena from its sign-up to its end, with every move pressed, through any number of kills."""

import asyncio
from math import inf

from bot.features.tournaments import store
from bot.features.tournaments.model import Phase
from tests.standin import until
from tests.support.crash_games import press_to_the_end
from tests.support.crash_ledger import Ledger, game_ids
from tests.support.crash_outages import STALLED_SECONDS
from tests.support.stored import stored_game


class Tournament:
    options = (("format", "knockout"),)
    title = "🏆 Tournament"
    last_word = "wins the tournament"

    def __init__(self, outages, kind, guild, mode, size):
        self.outages = outages
        self.kind = kind
        self.mode = mode
        self.channel = guild.channel()
        self.players = [guild.member(f"Player {number}") for number in range(size)]
        self.id = None
        self.games = {}
        self._steps = 0  # that counted: the opening, each other player's Join, and Start
        self._under_way = None

    def __repr__(self):
        return f"<{self.kind} {self.id}>"

    def announcements(self):
        return [each for each in self.channel.messages if self.last_word in each.text]

    def brackets(self):
        return [each for each in self.channel.messages if each.embeds and self.title in each.text]

    async def play(self):
        self.outages.watched.add(self)
        while self._steps <= len(self.players):
            await self._take_step()
        self.outages.watched.discard(self)
        async with asyncio.TaskGroup() as playing:
            while True:
                await until(lambda: self._new_games() or self._is_done(), inf)
                if not (new := self._new_games()):
                    break
                for match_id, thread in new.items():
                    playing.create_task(press_to_the_end(await self._seat(match_id, thread)))
        return list(self.games.values())

    async def check(self, tx):
        """Check the stored sign-up. Only the one step that was under way and unanswered may have gone either way."""
        stored = await store.by_id(tx, self.id) if self.id else None
        steps = len(stored.entrants) + (stored.phase is not Phase.OPEN) if stored else 0
        least = self._steps + bool(self._under_way and self._under_way.answered)
        assert least <= steps <= self._steps + bool(self._under_way), f"{self}: {steps} steps stored, {least} answered"
        self._steps = steps
        self._under_way = None

    def _is_done(self):
        return self.announcements()

    async def _take_step(self):
        if self._steps:
            await until(self.brackets, inf)
        await self.outages.up()
        if not self._steps:
            self._under_way = self.players[0].slash(self.channel, "tournament", mode=self.mode, **dict(self.options))
            self.id = self._under_way.id
        elif self._steps < len(self.players):
            self._under_way = self.players[self._steps].click(self.brackets()[-1], "Join")
        else:
            self._under_way = self.players[0].click(self.brackets()[-1], "Start")
        if await self.outages.answer(self._under_way, public=True):
            self._steps = self._steps + 1
            self._under_way = None

    def _new_games(self):
        shown = {int(key): place for place in self.channel.threads for each in place.messages for key in game_ids(each)}
        return {match_id: thread for match_id, thread in shown.items() if match_id not in self.games}

    async def _seat(self, match_id, thread):
        match = await self.outages.read(lambda db: stored_game(db, match_id))
        assert match, f"{self} shows the game {match_id}, which is not stored"
        by_id = {each.id: each for each in self.players}
        players = tuple(by_id[each.id] for each in match.players)
        self.games[match_id] = Ledger(self.outages, self.kind, match_id, thread, players)
        return self.games[match_id]


class Arena(Tournament):
    """An arena that everybody leaves after the last kill, so that a soak need not wait until its time is up."""

    options = (("format", "arena"), ("minutes", 10))
    title = "🏆 Arena"
    last_word = "See the table"
    _is_empty = False

    async def play_until(self, last_kill):
        leaving = asyncio.create_task(self._leave_after(last_kill))
        try:
            return await self.play()
        finally:
            leaving.cancel()

    async def _leave_after(self, last_kill):
        await last_kill.wait()
        await until(lambda: len(self.games) >= len(self.players), STALLED_SECONDS)  # about two each
        await asyncio.gather(*(each.click(self.brackets()[-1], "Leave") for each in self.players))
        dealt = {each.match_id for each in (await self.outages.read(self.progress)).games}
        await until(lambda: dealt <= self.games.keys(), STALLED_SECONDS)
        self._is_empty = True

    async def progress(self, db):
        return await store.load_progress(db.read(), await store.by_id(db.read(), self.id))

    def _is_done(self):
        return self._is_empty or self.announcements()
