"""Starting, playing and leaving a game."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of, person_of
from bot.discord_ui.choices import choices_of
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.audit import log_action
from bot.discord_ui.interactions.buttons import button
from bot.discord_ui.interactions.places import anywhere
from bot.discord_ui.permissions import can_make_threads
from bot.display import games, notices, offers, tournament_notices
from bot.display.modes import LEVELS, MODES, PACES
from bot.models.boards import Subject
from bot.models.match import MustChoose, Terms, Turn
from bot.models.modes import Mode
from bot.models.pace import Pace
from bot.models.refusal import Reason, Refusal
from bot.models.rooms import Room
from bot.models.tournament import Progress
from bot.models.views import match_view, tournament_view
from engine import Level
from engine.game import MAX_ROUNDS


class Games(Cog):
    @app_commands.command(description=_("Offer a game in this channel"))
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

    @app_commands.command(description=_("Flip your three cards, or accept a challenge"))
    @anywhere
    async def flip(self, interaction: discord.Interaction) -> None:
        flip = partial(self.services.matches.typed_flip, action_of(interaction))
        try:
            match = await self.bot.threads.with_room(interaction, flip)
        except MustChoose:
            await self._show_status(interaction)
            return
        await self.boards.show_typed_flip(interaction, match)

    @app_commands.command(description=_("Show your game again, or this channel's"))
    @anywhere
    async def status(self, interaction: discord.Interaction) -> None:
        await self._show_status(interaction)

    @app_commands.command(description=_("Your games and challenges, with links"))
    @anywhere
    async def games(self, interaction: discord.Interaction) -> None:
        self.bot.gate.limit_costly_work(interaction)
        found = await self.services.matches.open_for(action_of(interaction))
        await self.replies.private(interaction, partial(games.own_games, games=found))

    @app_commands.command(description=_("Give up your game, as a loss"))
    @anywhere
    async def resign(self, interaction: discord.Interaction) -> None:
        action = action_of(interaction)
        try:
            match = await self.services.matches.resign(action)
        except Refusal:
            if not await self.services.tournaments.withdraw_here(action):
                raise
            await self.replies.private(interaction, tournament_notices.withdrawn)
        else:
            await self.boards.show(interaction, match)

    @app_commands.command(description=_("Call off this channel's game or tournament, and its challenges (moderators)"))
    @app_commands.default_permissions(manage_messages=True)
    @app_commands.checks.has_permissions(manage_messages=True)  # an admin can override the default, but not this
    async def end(self, interaction: discord.Interaction) -> None:
        action = action_of(interaction)
        cleared = await self.services.offers.clear(action)
        tournament = await self.services.tournaments.call_off(action, spare_calendar=cleared > 0)
        match = None if tournament else await self.services.matches.end(action)
        if not (cleared or tournament or match):
            raise Refusal(Reason.NO_GAME)
        log_action(interaction, "end")
        if tournament:
            event = tournament_view(Progress(tournament, latest={}))
            await self.replies.public(
                interaction, partial(tournament_notices.called_off, event=event), tournament.settings
            )
        elif match:
            await self.boards.show(interaction, match)
        else:
            await self.replies.public(interaction, partial(notices.cleared, count=cleared))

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

    @button("flip")
    async def flip_button(self, interaction: discord.Interaction, match_id: int, round_number: int) -> None:
        match = await self.services.matches.flip(action_of(interaction), Turn(match_id, round_number))
        await self.boards.show(interaction, match)

    @button("hold")
    async def hold(
        self, interaction: discord.Interaction, match_id: int, round_number: int, row: int, place: int
    ) -> None:
        match = await self.services.matches.hold(action_of(interaction), Turn(match_id, round_number), row, place)
        await self.boards.show(interaction, match)

    @button("flip_row")
    async def flip_row(self, interaction: discord.Interaction, match_id: int, round_number: int, row: int) -> None:
        match = await self.services.matches.hold(action_of(interaction), Turn(match_id, round_number), row, None)
        await self.boards.show(interaction, match)

    @button("auto")
    async def auto(self, interaction: discord.Interaction, match_id: int) -> None:
        match = await self.services.matches.toggle_auto(action_of(interaction), match_id)
        await self.boards.show(interaction, match)

    @button("resign")
    async def resign_button(self, interaction: discord.Interaction, match_id: int) -> None:
        match = await self.services.matches.resign_by_button(action_of(interaction), match_id)
        await self.boards.show(interaction, match)

    @button("rematch")
    async def rematch(self, interaction: discord.Interaction, match_id: int) -> None:
        rematch = partial(self.services.offers.rematch, action_of(interaction), match_id)
        offer = await self.bot.threads.with_room(interaction, rematch)
        await self.boards.show_offer(interaction, offer)

    @button("share")
    async def share(self, interaction: discord.Interaction, match_id: int) -> None:
        self.bot.gate.limit_costly_work(interaction)
        match = await self.services.matches.result_to_share(action_of(interaction), match_id)
        await self.replies.announce(interaction, partial(notices.shared_result, match=match))

    async def _show_status(self, interaction: discord.Interaction) -> None:
        found = await self.services.matches.status(action_of(interaction))
        self.bot.gate.limit_costly_work(interaction)
        await self.boards.show_status(interaction, found)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Games(bot))
