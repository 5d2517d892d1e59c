"""Simulated members, who use the bot by its commands and buttons as anybody would."""

import discord
import simcord

from bot.cli.demo.simulation import Simulation, button_labels
from bot.discord_ui.live import store as live_store
from bot.games import hooks
from bot.games.store import matches

_LEFT_TO_VISITORS_SECONDS = 10  # how long a challenge to anyone waits before a simulated member accepts it
_QUIET_SECONDS = 60  # how long the channel is quiet before a simulated member looks for a game


class Crowd:
    """Members who take up whatever game or tournament they are offered."""

    def __init__(self, sim: Simulation, members: list[simcord.MemberActor]) -> None:
        self._sim = sim
        self._members = {member.id: member for member in members}
        self._pressed: set[tuple[int, int, str]] = set()  # for which game or tournament, by whom, and what

    async def play_along(self) -> bool:
        """Have the members join tournaments, accept challenges and go on Auto. Return whether any of them acted."""
        before = len(self._pressed)
        for channel in (self._sim.channel, *self._sim.channel.threads):
            await self._join_tournaments(channel)
            await self._accept_challenges(channel)
            await self._go_on_auto(channel)
        return len(self._pressed) > before

    async def look_for_a_game(self) -> None:
        """Have the first member post a challenge to anyone."""
        first_member = next(iter(self._members.values()))
        await first_member.slash(self._sim.channel, "challenge")

    async def is_bored(self) -> bool:
        """Return whether nothing is going on in the channel, and nothing has been posted or edited for a while."""
        db = self._sim.bot.db.read()
        channel = self._sim.channel
        if await matches.playing_in(db, channel.id) or await matches.challenges_in(db, channel.id):
            return False
        seen = [message for visitor in self._sim.visitors for message in channel.history(viewer=visitor)]
        last_change = max((message.edited_at or message.created_at).timestamp() for message in seen)
        return db.now > last_change + _QUIET_SECONDS and not await hooks.tournaments_on_in(db, channel.id)

    async def _join_tournaments(self, channel: simcord.ChannelHandle) -> None:
        """Have every member press Join on each tournament that is on in the channel."""
        for tournament in await hooks.tournaments_on_in(self._sim.bot.db.read(), channel.id):
            for member_id in self._members:
                await self._press_once(member_id, channel, tournament.id, "Join")

    async def _accept_challenges(self, channel: simcord.ChannelHandle) -> None:
        """Have the members accept challenges from outside the crowd, unless a game is in play in the channel.

        A challenge to anyone is first left to the visitors for a while.
        """
        db = self._sim.bot.db.read()
        for challenge in await matches.challenges_in(db, channel.id):
            if challenge.challenger.id in self._members or await matches.playing_in(db, channel.id):
                continue
            if challenge.opponent and challenge.opponent.id in self._members:
                await self._press_once(challenge.opponent.id, channel, challenge.id, "Accept")
            elif not challenge.opponent and db.now > challenge.clock.since + _LEFT_TO_VISITORS_SECONDS:
                await self._press_once(max(self._members), channel, challenge.id, "Accept")

    async def _go_on_auto(self, channel: simcord.ChannelHandle) -> None:
        """Have each member who plays in the channel's game press Auto."""
        if match := await matches.playing_in(self._sim.bot.db.read(), channel.id):
            for player in match.players:
                if player.id in self._members:
                    await self._press_once(player.id, channel, match.id, "Auto")

    async def _press_once(self, member_id: int, channel: simcord.ChannelHandle, source_id: int, label: str) -> None:
        """Have a member press the button whose label starts with `label`, unless they have done so already.

        It is on the live message of the game or tournament `source_id`. If there is no such button yet, do nothing.
        """
        if (source_id, member_id, label) in self._pressed:
            return
        live_id = await live_store.live_id(self._sim.bot.db.read(), source_id)
        message = discord.utils.get(channel.history(), id=live_id)
        if not message:
            return
        matching = [full_label for full_label in button_labels(message) if full_label.startswith(label)]
        if matching:
            await self._members[member_id].click(message, label=matching[0])
            self._pressed.add((source_id, member_id, label))
