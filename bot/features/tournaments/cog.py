"""A tournament's sign-up. Once it has started, the scheduler runs it."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core.languages import translatable
from bot.core.people import storable
from bot.core.post import only_text
from bot.core.refusals import BAD_OPTION, Refusal
from bot.discord_ui.actions import action_of, choices_of, is_click_in_private, log_action
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Cog
from bot.discord_ui.permissions import can_make_threads, invite_link, may_be_no_member, missing_to_post
from bot.features.tournaments import arena_views, knockout_views, notices, refusals, service, store, views
from bot.features.tournaments.arena import Arena
from bot.features.tournaments.knockout import Knockout
from bot.features.tournaments.live_message import TournamentSource
from bot.features.tournaments.model import (
    FEWEST_MINUTES,
    LONGEST_TOURNAMENT_NAME,
    MOST_MINUTES,
    USUAL_MINUTES,
    Format,
    NamedDay,
    Phase,
    Tournament,
    When,
)
from bot.features.tournaments.service import Entry
from bot.games.boards.calling_off import tournament_called_off
from bot.games.model.modes import MODE_NAMES, mode_named

_LONGEST_TIME = 40
_FORMATS = {
    Format.KNOCKOUT: translatable("Knockout: lose a game and you're out"),
    Format.ARENA: translatable("Arena: everybody plays until time is up"),
}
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
        mode=_("In Tactics you choose a card each round. Leave it out for this server's game"),
        day=_("The day on which it starts. Leave it out for today"),
        time=_("When it starts by itself, such as 20:00 or 8pm, in the server's time zone (moderators)"),
        weekly=_("Hold it again every week at that time"),
        format=_("Leave it out for a knockout"),
        minutes=_("How long an arena runs. Leave it out for 30"),
    )
    @app_commands.choices(mode=choices_of(MODE_NAMES), day=choices_of(_DAYS), format=choices_of(_FORMATS))
    async def tournament(
        self,
        interaction: discord.Interaction,
        name: app_commands.Range[str, 1, LONGEST_TOURNAMENT_NAME] | None = None,
        mode: str | None = None,
        day: str | None = None,
        time: app_commands.Range[str, 1, _LONGEST_TIME] | None = None,
        weekly: bool = False,
        format: str | None = None,
        minutes: app_commands.Range[int, FEWEST_MINUTES, MOST_MINUTES] | None = None,
    ) -> None:
        action, when = action_of(interaction), _when(interaction, day, time, weekly)
        _require_posting(interaction)
        try:
            opened = await service.open_(
                self.db,
                action,
                _tidied(name or ""),
                mode_named(mode) if mode else None,
                when,
                _arena_minutes(format, minutes),
                threads=can_make_threads(interaction),
            )
        except service.ChannelHeld as held:
            await self.bot.live.repaint_soon(held.holder.id, even_if_current=True)  # its message may have been deleted
            holder = await store.load_progress(self.db.read(), held.holder)
            if not (holder.is_idle and interaction.permissions.manage_messages):
                raise
            question = partial(
                notices.call_off_question(TournamentSource(holder).view).render, now=self.bot.clock.now()
            )
            await self.replies.private(interaction, partial(notices.in_the_way, question=question))
            return
        if when:
            log_action(interaction, "schedule", tournament=opened.id)
        await self._show(interaction, opened)

    @button("join")
    async def join_or_leave(self, interaction: discord.Interaction, tournament_id: int) -> None:
        await self.enter(interaction, tournament_id, Entry.JOIN_OR_LEAVE)

    @button("enter")
    async def enter(self, interaction: discord.Interaction, tournament_id: int, entry: Entry) -> None:
        """An arena that is running answers in private, so that a crowd makes no edits of its table."""
        threads = can_make_threads(interaction)
        tournament = await service.enter(self.db, action_of(interaction), tournament_id, entry, threads=threads)
        if tournament.place.settings.pictures:
            self.bot.avatars.prepare(each.person for each in tournament.entrants)
        if tournament.phase is Phase.OPEN:
            await self._show(interaction, tournament)
        elif entry is Entry.LEAVE:
            await self.replies.private(interaction, arena_views.left)
        else:
            await self.replies.private(interaction, partial(arena_views.joined, event=_without_games(tournament).view))

    @button("arena_table")
    async def whole_table(self, interaction: discord.Interaction, tournament_id: int) -> None:
        self.bot.gate.limit_costly_work(interaction)
        event = TournamentSource(
            await store.load_progress(self.db.read(), await self._here(interaction, tournament_id))
        )
        await self.replies.private(interaction, partial(arena_views.whole_table, event=event.view))

    @button("start")
    async def start(self, interaction: discord.Interaction, tournament_id: int) -> None:
        _require_posting(interaction)
        started = await service.start(
            self.db,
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
        found = await service.may_call_off(self.db.read(), action_of(interaction), tournament_id, moderator)
        raise notices.call_off_question(_without_games(found).view).asked(self.bot.clock.now())

    @button("call_off")
    async def call_off(self, interaction: discord.Interaction, tournament_id: int, stamp: str = "") -> None:
        action = action_of(interaction)
        moderator = interaction.permissions.manage_messages
        cancelled = await service.cancel(self.db, action, tournament_id, stamp, moderator=moderator)
        if moderator:
            log_action(interaction, "end")
        await self.replies.private(interaction, notices.you_called_off, edit=True)
        if cancelled.phase is Phase.RUNNING:  # as with /end, nobody stops games in play unseen
            report = only_text(partial(tournament_called_off, moderator=action.person))
            await self.replies.tell_channel(interaction, report)

    @button("withdraw_entry")
    async def withdraw(self, interaction: discord.Interaction, tournament_id: int) -> None:
        progress = await service.may_withdraw(self.db.read(), action_of(interaction), tournament_id)
        raise notices.withdraw_question(TournamentSource(progress).view).asked(self.bot.clock.now())

    @button("withdraw_confirmed")
    async def withdraw_confirmed(self, interaction: discord.Interaction, tournament_id: int, stamp: str = "") -> None:
        tournament = await service.withdraw(self.db, action_of(interaction), tournament_id, stamp)
        render = arena_views.left if tournament.is_arena else knockout_views.withdrawn
        await self.replies.private(interaction, render, edit=True)

    @button("tournament_details")
    async def details(self, interaction: discord.Interaction, tournament_id: int) -> None:
        event = _without_games(await self._here(interaction, tournament_id))
        await self.replies.private(interaction, partial(views.details, event=event.view))

    async def _here(self, interaction: discord.Interaction, tournament_id: int) -> Tournament:
        tournament = await service.load(self.db.read(), tournament_id)
        if tournament.place.guild_id != interaction.guild_id:
            raise Refusal(refusals.TOURNAMENT_CLOSED)
        return tournament

    async def _show(self, interaction: discord.Interaction, tournament: Tournament) -> None:
        """A click on a private copy is answered there, and the scheduler repaints the one in the channel."""
        event = _without_games(tournament)
        if is_click_in_private(interaction):
            await self.replies.private(interaction, event.render, edit=True)
            await self.bot.live.repaint_soon(event.id)
        else:
            await self.bot.live.answer(interaction, event)


def _without_games(tournament: Tournament) -> TournamentSource:
    return TournamentSource(Arena(tournament) if tournament.is_arena else Knockout(tournament))


def _arena_minutes(format_: str | None, minutes: int | None) -> int | None:
    """None for a knockout. Whoever gives only the minutes means an arena."""
    if format_ not in (None, *_FORMATS) or (minutes is not None and not FEWEST_MINUTES <= minutes <= MOST_MINUTES):
        raise Refusal(BAD_OPTION)
    if minutes and format_ == Format.KNOCKOUT:
        raise Refusal(refusals.ONLY_AN_ARENA_HAS_MINUTES)
    return minutes or (USUAL_MINUTES if format_ == Format.ARENA else None)


def _when(interaction: discord.Interaction, day: str | None, time: str | None, weekly: bool) -> When | None:
    """None for a quick tournament."""
    if day is None and time is None and not weekly:
        return None
    if not interaction.permissions.manage_messages:
        raise Refusal(refusals.CANNOT_SCHEDULE)
    if day is not None and day not in _DAYS:
        raise Refusal(BAD_OPTION)
    return When(NamedDay(day) if day else None, time, weekly)


def _tidied(name: str) -> str:
    return " ".join(storable(name).split())[:LONGEST_TOURNAMENT_NAME]


def _require_posting(interaction: discord.Interaction) -> None:
    """Unlike a game, a tournament cannot be played by command alone."""
    if may_be_no_member(interaction):
        raise Refusal(refusals.CANNOT_HOST_OR_SEE, link=invite_link(interaction.application_id))
    if missing_to_post(interaction):
        raise Refusal(refusals.CANNOT_HOST)
