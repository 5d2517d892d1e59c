"""The command and buttons by which people open, join and leave a tournament. Once it has started, `jobs.py` runs it."""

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
    ScheduleRequest,
    Tournament,
)
from bot.features.tournaments.service import Entry
from bot.games.boards.calling_off import tournament_called_off
from bot.games.model.modes import MODE_NAMES, mode_named

_LONGEST_TIME = 40  # characters of the `time` option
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
    """The `/tournament` command, and the buttons on a tournament's messages."""

    @app_commands.command(description=_("Open a tournament in this channel"))
    @app_commands.describe(
        name=_("What to call it, in up to 50 characters"),
        mode=_("In Tactics you choose a card each round. Leave it out for this server's mode"),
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
        """Open a knockout or an arena in this channel, and answer with its sign-up."""
        action = action_of(interaction)
        when = _schedule_request(interaction, day, time, weekly)
        _require_bot_can_post(interaction)
        try:
            opened = await service.open_(
                self.db,
                action,
                name=_tidied_name(name or ""),
                mode=mode_named(mode) if mode else None,
                when=when,
                minutes=_arena_minutes(format, minutes),
                threads=can_make_threads(interaction),
            )
        except service.ChannelHeld as held:
            await self.bot.live.repaint_soon(held.holder.id, even_if_current=True)  # its message may have been deleted
            holder = await store.load_progress(self.db.read(), held.holder)
            if not (holder.is_idle and interaction.permissions.manage_messages):
                raise
            # Nobody is playing in the other tournament, so a moderator is offered to call it off.
            question = notices.call_off_question(views.tournament_view(holder))
            render_question = partial(question.render, now=self.bot.clock.now())
            await self.replies.private(interaction, partial(notices.in_the_way, question=render_question))
            return
        if when:
            log_action(interaction, "schedule", tournament=opened.id)
        await self._show(interaction, opened)

    @button("join")
    async def join_or_leave(self, interaction: discord.Interaction, tournament_id: int) -> None:
        """Put the presser into a knockout's sign-up, or take them out if they are in it."""
        await self.enter(interaction, tournament_id, Entry.JOIN_OR_LEAVE)

    @button("enter")
    async def enter(self, interaction: discord.Interaction, tournament_id: int, entry: Entry) -> None:
        """Put the presser into a tournament or take them out of it, as `entry` says.

        A sign-up is updated at once. A running arena answers in private, so that a crowd makes no edits of its table.
        """
        threads = can_make_threads(interaction)
        tournament = await service.join_or_leave(self.db, action_of(interaction), tournament_id, entry, threads=threads)
        if tournament.place.settings.pictures:
            self.bot.avatars.prepare(entrant.person for entrant in tournament.entrants)
        if tournament.phase is Phase.OPEN:
            await self._show(interaction, tournament)
        elif entry is Entry.LEAVE:
            await self.replies.private(interaction, arena_views.you_left)
        else:
            view = _source_without_games(tournament).view
            await self.replies.private(interaction, partial(arena_views.you_joined, view=view))

    @button("arena_table")
    async def whole_table(self, interaction: discord.Interaction, tournament_id: int) -> None:
        """Show the presser an arena's whole table, in private."""
        self.bot.gate.limit_costly_work(interaction)
        tournament = await self._load_on_this_server(interaction, tournament_id)
        view = views.tournament_view(await store.load_progress(self.db.read(), tournament))
        await self.replies.private(interaction, partial(arena_views.whole_table, view=view))

    @button("start")
    async def start(self, interaction: discord.Interaction, tournament_id: int) -> None:
        """Start a tournament for its opener or a moderator, and log it if somebody else opened it."""
        _require_bot_can_post(interaction)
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
        """Ask the presser to confirm calling the tournament off. The error handler sends the question raised here."""
        moderator = interaction.permissions.manage_messages
        tournament = await service.load_to_call_off(self.db.read(), action_of(interaction), tournament_id, moderator)
        question = notices.call_off_question(_source_without_games(tournament).view)
        raise question.asked(self.bot.clock.now())

    @button("call_off")
    async def call_off(self, interaction: discord.Interaction, tournament_id: int, stamp: str = "") -> None:
        """Call a tournament off on Confirm. `stamp` says which question the presser is confirming."""
        action = action_of(interaction)
        moderator = interaction.permissions.manage_messages
        before = await service.cancel(self.db, action, tournament_id, stamp, moderator=moderator)
        if moderator:
            log_action(interaction, "end")
        await self.replies.private(interaction, notices.you_called_off, edit=True)
        if before.phase is Phase.RUNNING:  # as with /end, the channel is told who has stopped games in play
            report = only_text(partial(tournament_called_off, moderator=action.person))
            await self.replies.tell_channel(interaction, report)

    @button("withdraw_entry")
    async def withdraw(self, interaction: discord.Interaction, tournament_id: int) -> None:
        """Ask the presser to confirm that they withdraw. The error handler sends the question raised here."""
        progress = await service.load_to_withdraw(self.db.read(), action_of(interaction), tournament_id)
        question = notices.withdraw_question(views.tournament_view(progress))
        raise question.asked(self.bot.clock.now())

    @button("withdraw_confirmed")
    async def withdraw_confirmed(self, interaction: discord.Interaction, tournament_id: int, stamp: str = "") -> None:
        """Take the presser out of a running tournament on Confirm. `stamp` says which question they are confirming."""
        tournament = await service.withdraw(self.db, action_of(interaction), tournament_id, stamp)
        if tournament.is_arena:
            await self.replies.private(interaction, arena_views.you_left, edit=True)
        else:
            await self.replies.private(interaction, knockout_views.you_withdrew, edit=True)

    @button("tournament_details")
    async def details(self, interaction: discord.Interaction, tournament_id: int) -> None:
        """Show the presser, in private, the code by which a tournament's deals can be checked."""
        tournament = await self._load_on_this_server(interaction, tournament_id)
        view = _source_without_games(tournament).view
        await self.replies.private(interaction, partial(views.details, view=view))

    async def _load_on_this_server(self, interaction: discord.Interaction, tournament_id: int) -> Tournament:
        """Return the tournament with this id. Refuse if it is gone, or belongs to another server."""
        tournament = await service.load(self.db.read(), tournament_id)
        if tournament.place.guild_id != interaction.guild_id:
            raise Refusal(refusals.TOURNAMENT_CLOSED)
        return tournament

    async def _show(self, interaction: discord.Interaction, tournament: Tournament) -> None:
        """Answer with the message of a tournament that has no games yet.

        A click on a private copy is answered there, and the scheduler repaints the one in the channel.
        """
        source = _source_without_games(tournament)
        if is_click_in_private(interaction):
            await self.replies.private(interaction, source.render, edit=True)
            await self.bot.live.repaint_soon(source.id)
        else:
            await self.bot.live.answer(interaction, source)


def _source_without_games(tournament: Tournament) -> TournamentSource:
    """Return the tournament's source as if it had no games, which spares the queries where none are shown."""
    if tournament.is_arena:
        return TournamentSource(Arena(tournament))
    return TournamentSource(Knockout(tournament))


def _arena_minutes(format_: str | None, minutes: int | None) -> int | None:
    """Return how long an arena with these options runs, or None for a knockout. Refuse options that do not fit.

    Whoever gives only the minutes means an arena.
    """
    if format_ is not None and format_ not in _FORMATS:
        raise Refusal(BAD_OPTION)
    if minutes is None:
        return USUAL_MINUTES if format_ == Format.ARENA else None
    if not FEWEST_MINUTES <= minutes <= MOST_MINUTES:
        raise Refusal(BAD_OPTION)
    if format_ == Format.KNOCKOUT:
        raise Refusal(refusals.ONLY_AN_ARENA_HAS_MINUTES)
    return minutes


def _schedule_request(
    interaction: discord.Interaction, day: str | None, time: str | None, weekly: bool
) -> ScheduleRequest | None:
    """Return the options that schedule a tournament, or None if none was given. Only a moderator may give them."""
    if day is None and time is None and not weekly:
        return None
    if not interaction.permissions.manage_messages:
        raise Refusal(refusals.CANNOT_SCHEDULE)
    if day is not None and day not in _DAYS:
        raise Refusal(BAD_OPTION)
    named_day = NamedDay(day) if day else None
    return ScheduleRequest(named_day, time, weekly)


def _tidied_name(name: str) -> str:
    """Return a typed name with only characters that can be stored, single spaces, and no more than the limit."""
    return " ".join(storable(name).split())[:LONGEST_TOURNAMENT_NAME]


def _require_bot_can_post(interaction: discord.Interaction) -> None:
    """Refuse unless the bot can post in this channel. Unlike a game, a tournament cannot be played by command alone."""
    if may_be_no_member(interaction):
        raise Refusal(refusals.CANNOT_HOST_OR_SEE, link=invite_link(interaction.application_id))
    if missing_to_post(interaction):
        raise Refusal(refusals.CANNOT_HOST)
