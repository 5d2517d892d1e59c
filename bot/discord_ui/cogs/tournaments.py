"""A tournament's sign-up. Once it has started, the scheduler runs it."""

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of
from bot.discord_ui.choices import choices_of
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.audit import log_action
from bot.discord_ui.interactions.buttons import button
from bot.discord_ui.permissions import can_make_threads, invite_link, may_be_no_member, missing_to_post
from bot.display.modes import MODES
from bot.languages import translatable
from bot.models.boards import Subject
from bot.models.modes import Mode
from bot.models.people import storable
from bot.models.progress import Progress
from bot.models.refusal import Reason, Refusal
from bot.models.schedule import NamedDay, When
from bot.models.tournament import LONGEST_TOURNAMENT_NAME, Tournament

_LONGEST_TIME = 40
_DAYS = {
    NamedDay.TODAY: translatable("Today"),
    NamedDay.TOMORROW: translatable("Tomorrow"),
    NamedDay.MONDAY: translatable("Monday"),
    NamedDay.TUESDAY: translatable("Tuesday"),
    NamedDay.WEDNESDAY: translatable("Wednesday"),
    NamedDay.THURSDAY: translatable("Thursday"),
    NamedDay.FRIDAY: translatable("Friday"),
    NamedDay.SATURDAY: translatable("Saturday"),
    NamedDay.SUNDAY: translatable("Sunday"),
}


class Tournaments(Cog):
    @app_commands.command(description=_("Open a tournament in this channel"))
    @app_commands.describe(
        name=_("What to call it, in up to 50 characters"),
        mode=_("Classic, unless you pick Tactics, where you choose a card each round"),
        day=_("The day on which it starts. Leave it out for today"),
        time=_("When it starts by itself, such as 20:00 or 8pm, in the server's time zone (moderators)"),
        weekly=_("Hold it again every week at that time"),
    )
    @app_commands.choices(mode=choices_of(MODES), day=choices_of(_DAYS))
    async def tournament(
        self,
        interaction: discord.Interaction,
        name: app_commands.Range[str, 1, LONGEST_TOURNAMENT_NAME] | None = None,
        mode: str = Mode.CLASSIC.value,
        day: str | None = None,
        time: app_commands.Range[str, 1, _LONGEST_TIME] | None = None,
        weekly: bool = False,
    ) -> None:
        action, when = action_of(interaction), _when(interaction, day, time, weekly)
        _require_posting(interaction)
        try:
            opened = await self.services.tournaments.open(
                action, _tidied(name or ""), Mode(mode), when, threads=can_make_threads(interaction)
            )
        except Refusal as refusal:
            if refusal.reason in (Reason.TOURNAMENT_HERE, Reason.ALREADY_SCHEDULED):  # which may have been deleted
                for progress in await self.services.tournaments.on_in(action.channel_id):
                    await self.services.boards.make_sure_of(Subject.of(progress.tournament))
            raise
        if when:
            log_action(interaction, "schedule", tournament=opened.id)
        await self._show(interaction, opened)

    @button("join")
    async def join(self, interaction: discord.Interaction, tournament_id: int) -> None:
        threads = can_make_threads(interaction)
        joined = await self.services.tournaments.join(action_of(interaction), tournament_id, threads=threads)
        await self._show(interaction, joined)

    @button("start")
    async def start(self, interaction: discord.Interaction, tournament_id: int) -> None:
        _require_posting(interaction)
        started = await self.services.tournaments.start(
            action_of(interaction),
            tournament_id,
            threads=can_make_threads(interaction),
            moderator=interaction.permissions.manage_messages,
        )
        if interaction.user.id != started.opener_id:
            log_action(interaction, "start", tournament=started.id)
        await self._show(interaction, started)

    @button("cancel_sign_up")
    async def cancel(self, interaction: discord.Interaction, tournament_id: int) -> None:
        moderator = interaction.permissions.manage_messages
        cancelled = await self.services.tournaments.cancel(action_of(interaction), tournament_id, moderator=moderator)
        if interaction.user.id != cancelled.opener_id:
            log_action(interaction, "end")
        await self._show(interaction, cancelled)

    @button("withdraw_entry")
    async def withdraw(self, interaction: discord.Interaction, tournament_id: int) -> None:
        progress = await self.services.tournaments.withdraw(action_of(interaction), tournament_id)
        await self.boards.show_tournament(interaction, progress)

    async def _show(self, interaction: discord.Interaction, without_games: Tournament) -> None:
        await self.boards.show_tournament(interaction, Progress(without_games, latest={}))


def _when(interaction: discord.Interaction, day: str | None, time: str | None, weekly: bool) -> When | None:
    """None for a quick tournament."""
    if day is None and time is None and not weekly:
        return None
    if not interaction.permissions.manage_messages:
        raise Refusal(Reason.CANNOT_SCHEDULE)
    if day is not None and day not in _DAYS:
        raise Refusal(Reason.BAD_OPTION)
    return When(NamedDay(day) if day else None, time, weekly)


def _tidied(name: str) -> str:
    return " ".join(storable(name).split())[:LONGEST_TOURNAMENT_NAME]


def _require_posting(interaction: discord.Interaction) -> None:
    """Unlike a game, a tournament cannot be played by command alone."""
    if may_be_no_member(interaction):
        raise Refusal(Reason.CANNOT_HOST_OR_SEE, link=invite_link(interaction.application_id))
    if missing_to_post(interaction):
        raise Refusal(Reason.CANNOT_HOST)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Tournaments(bot))
