"""Making and answering a challenge."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of, person_of
from bot.discord_ui.choices import choices_of
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.buttons import button
from bot.discord_ui.interactions.places import anywhere
from bot.discord_ui.permissions import can_make_threads
from bot.display import offers
from bot.display.modes import LEVELS, MODES, PACES
from bot.models.boards import Subject
from bot.models.modes import Mode
from bot.models.pace import Pace
from bot.models.refusal import Reason, Refusal
from bot.models.rooms import Room
from bot.models.terms import Terms
from bot.models.views import match_view
from engine import Level
from engine.game import MAX_ROUNDS


class Challenges(Cog):
    @app_commands.command(description=_("Challenge someone to a game"))
    @app_commands.describe(
        opponent=_("Leave it out to play anyone, or pick me to practise"),
        rounds=_("Stop after this many rounds. Under 40, the game is unranked"),
        mode=_("Classic, unless you pick Tactics, where you choose a card each round"),
        pace=_("Live, unless you pick slow: a day for each move, in a thread"),
        level=_("How well I play Tactics. Captain, unless you pick another"),
    )
    @app_commands.choices(mode=choices_of(MODES), pace=choices_of(PACES), level=choices_of(LEVELS))
    @anywhere
    async def challenge(
        self,
        interaction: discord.Interaction,
        opponent: discord.User | None = None,
        rounds: app_commands.Range[int, 1, MAX_ROUNDS] | None = None,
        mode: str | None = None,
        pace: str = Pace.LIVE.value,
        level: str | None = None,
    ) -> None:
        # A level alone says it all: Tactics, against the bot.
        alone_with_bot = interaction.context.dm_channel
        user = opponent or (self.bot.user if level or alone_with_bot else None)
        usual_mode = Mode.TACTICS if level else Mode.CLASSIC
        terms = Terms(rounds, Mode(mode or usual_mode), Level(level) if level else None, Pace(pace))
        practice = user is not None and user == self.bot.user
        if user and user.bot and not practice:
            raise Refusal(Reason.BOT_CHALLENGE)
        if alone_with_bot and not practice:
            raise Refusal(Reason.NOBODY_ELSE_HERE)
        rival, room = person_of(user, interaction) if user else None, Room(can_make_threads(interaction))
        offer = await self.services.offers.challenge(action_of(interaction), rival, terms, room, practice=practice)
        await self.boards.show_offer(interaction, offer)

    @button("accept")
    async def accept(self, interaction: discord.Interaction, match_id: int) -> None:
        accept = partial(self.services.offers.accept, action_of(interaction), match_id)
        match = await self.bot.threads.with_room(interaction, accept)
        await self.boards.show(interaction, match)

    @button("decline")
    async def decline(self, interaction: discord.Interaction, match_id: int) -> None:
        match = await self.services.offers.decline(action_of(interaction), match_id)
        await self.boards.show(interaction, match)

    @button("withdraw")
    async def withdraw(self, interaction: discord.Interaction, match_id: int) -> None:
        match = await self.services.offers.decline(action_of(interaction), match_id, own_only=True)
        await self.boards.show(interaction, match)

    @button("close_offer")
    async def close_offer(self, interaction: discord.Interaction, match_id: int) -> None:
        match = await self.services.offers.decline(action_of(interaction), match_id)
        await self.replies.private(interaction, partial(offers.closed, match=match_view(match)), edit=True)
        await self.services.boards.repaint_now(Subject.of(match))

    @button("rematch")
    async def rematch(self, interaction: discord.Interaction, match_id: int) -> None:
        rematch = partial(self.services.offers.rematch, action_of(interaction), match_id)
        offer = await self.bot.threads.with_room(interaction, rematch)
        await self.boards.show_offer(interaction, offer)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Challenges(bot))
