"""Noticing which servers the bot has left, and which have it back.

With no intents Discord announces neither. But it lists a shard's servers at each login, those in an outage too.
discord.py only adds to its own list, so a departure shows at the next start.
"""

import logging

import discord

from bot.core.shards import Shards
from bot.discord_ui.actions import is_outside_servers
from bot.discord_ui.client import Bot, Cog
from bot.features.servers import store
from bot.storage.backend import StorageError

log = logging.getLogger(__name__)


class Departures(Cog):
    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._present: set[int] = set()  # the stored servers that have the bot, as far as is known
        self._departed: set[int] = set()

    async def cog_load(self) -> None:
        """Read which stored servers have the bot, and which it has left.

        This is done before any login. A server that adds the bot after one is not in that login's list, and would
        seem to have left.
        """
        await super().cog_load()
        async with self.db.snapshot() as db:
            stored = await store.stored_servers(db)
        for server in stored:
            if server.departed_at is None:
                self._present.add(server.id)
            else:
                self._departed.add(server.id)

    @Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        """Compare the stored servers with those that Discord lists, and record which have left or returned."""
        listed = {guild.id for guild in self.bot.guilds}
        shards = Shards(self.bot.shard_count)
        # Other shards may not have logged in yet, so only this one's servers count as missing.
        left = {guild_id for guild_id in self._present - listed if shards.of(guild_id) == shard_id}
        await self._record_changes(left=left, returned=self._departed & listed)

    @Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Record that a departed server has the bot back, if an interaction from there shows that it has."""
        if interaction.guild_id in self._departed and not is_outside_servers(interaction):
            await self._record_changes(left=set(), returned={interaction.guild_id})

    async def _record_changes(self, left: set[int], returned: set[int]) -> None:
        """Store which servers the bot has left and which have it back. A failure to store them is only logged."""
        if not left and not returned:
            return
        try:
            await store.note_departures(self.db, left, returned)
        except StorageError as error:
            log.warning("Could not note which servers the bot is on: %s", error)
            return
        self._present -= left
        self._departed = (self._departed | left) - returned
        if left:
            log.info("Servers that no longer have the bot: %d more. `casualty-war servers` lists them", len(left))
