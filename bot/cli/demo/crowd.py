"""Simulated members, who use the bot by its commands and buttons as anybody would."""

import discord
import simcord

from bot.cli.demo.simulation import Simulation, button_labels
from bot.discord_ui.live import store as live_store
from bot.games import hooks
from bot.games.store import matches

_LEFT_TO_VISITORS_SECONDS = 10  # a challenge to anyone
_QUIET_SECONDS = 60  # before one of them looks for a game


class Crowd:
    def __init__(self, sim: Simulation, members: list[simcord.MemberActor]) -> None:
        self._sim = sim
        self._members = {each.id: each for each in members}
        self._pressed: set[tuple[int, int, str]] = set()  # for which game or tournament, by whom, and what

    async def play_along(self) -> bool:
        """They join each tournament, accept challenges and put their games on Auto. True if any did."""
        before = len(self._pressed)
        for channel in (self._sim.channel, *self._sim.channel.threads):
            await self._join(channel)
            await self._accept(channel)
            await self._go_on_auto(channel)
        return len(self._pressed) > before

    async def look_for_a_game(self) -> None:
        await next(iter(self._members.values())).slash(self._sim.channel, "challenge")

    async def is_bored(self) -> bool:
        """Nothing is going on in the channel, and nothing has been posted or edited for a while."""
        db, channel = self._sim.bot.db.read(), self._sim.channel
        if await matches.playing_in(db, channel.id) or await matches.challenges_in(db, channel.id):
            return False
        seen = [message for visitor in self._sim.visitors for message in channel.history(viewer=visitor)]
        last_change = max((each.edited_at or each.created_at).timestamp() for each in seen)
        return db.now > last_change + _QUIET_SECONDS and not await hooks.tournaments_on_in(db, channel.id)

    async def _join(self, channel: simcord.ChannelHandle) -> None:
        for event in await hooks.tournaments_on_in(self._sim.bot.db.read(), channel.id):
            for member_id in self._members:
                await self._press_once(member_id, channel, event.id, "Join")

    async def _accept(self, channel: simcord.ChannelHandle) -> None:
        db = self._sim.bot.db.read()
        for challenge in await matches.challenges_in(db, channel.id):
            if challenge.challenger.id in self._members or await matches.playing_in(db, channel.id):
                continue
            if challenge.opponent and challenge.opponent.id in self._members:
                await self._press_once(challenge.opponent.id, channel, challenge.id, "Accept")
            elif not challenge.opponent and db.now > challenge.clock.since + _LEFT_TO_VISITORS_SECONDS:
                await self._press_once(max(self._members), channel, challenge.id, "Accept")

    async def _go_on_auto(self, channel: simcord.ChannelHandle) -> None:
        if match := await matches.playing_in(self._sim.bot.db.read(), channel.id):
            for player in match.players:
                if player.id in self._members:
                    await self._press_once(player.id, channel, match.id, "Auto")

    async def _press_once(self, member_id: int, channel: simcord.ChannelHandle, subject_id: int, label: str) -> None:
        """On the message that shows this game or tournament, once it has such a button."""
        if (subject_id, member_id, label) in self._pressed:
            return
        live_id = await live_store.live_id(self._sim.bot.db.read(), subject_id)
        message = discord.utils.get(channel.history(), id=live_id)
        if message and (whole := next((each for each in button_labels(message) if each.startswith(label)), None)):
            await self._members[member_id].click(message, label=whole)
            self._pressed.add((subject_id, member_id, label))
