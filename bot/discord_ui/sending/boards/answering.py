"""Answering an interaction with a board."""

from functools import partial

import discord

from bot.discord_ui import permissions
from bot.discord_ui.actions import action_of, is_click
from bot.discord_ui.sending.delivery import wording_for
from bot.discord_ui.sending.errors import ErrorKind, SendFailed
from bot.discord_ui.sending.messages import Render
from bot.discord_ui.sending.replies import Replies
from bot.discord_ui.sending.response import Answer, Response
from bot.display import boards, catching_up, notices, offers, refusals, tournaments
from bot.display.post import Post, join_lines
from bot.display.wording import Wording
from bot.models.boards import ALL_NEW, Board, BoardSet, Role, Shown, Subject, has_only_tokens, is_private
from bot.models.match import Match, Offer
from bot.models.people import Token
from bot.models.progress import Progress
from bot.models.views import MatchView, match_view, tournament_view
from bot.services import Services
from bot.storage.backend import StorageError


class BoardKeeper:
    def __init__(self, services: Services, replies: Replies) -> None:
        self._services = services
        self._replies = replies

    async def show(self, interaction: discord.Interaction, match: Match, *, new_message: bool = False) -> None:
        """A click is answered in place, and a command with a new board."""
        if match.channel_id != interaction.channel_id and not match.private:
            await self._point_to_thread(interaction, match)
        else:
            render: Render = partial(boards.board, match=await self._view_of(match))
            if match.private and not is_click(interaction):  # it must not hide a game whose clock is running
                render = partial(notices.with_pointer, render=render, link=await self._link_elsewhere(interaction))
            if match.outside_servers and not match.private and not new_message:
                render = await self._with_missed_rounds(match, render)
            await self._answer(interaction, match, render, new_message=new_message)

    async def show_offer(self, interaction: discord.Interaction, offer: Offer) -> None:
        if offer.match.is_dealt:  # both asked for a rematch
            await self.show(interaction, offer.match, new_message=True)
        else:
            render = partial(offers.offer, match=match_view(offer.match), score=offer.score)
            await self._answer(interaction, offer.match, render, new_message=True)

    async def show_tournament(self, interaction: discord.Interaction, progress: Progress) -> None:
        """A click on a private copy is answered there, and the scheduler repaints the one in the channel."""
        render = partial(tournaments.tournament, event=tournament_view(progress))
        if interaction.message and interaction.message.flags.ephemeral:
            await self._replies.private(interaction, render, edit=True)
            await self._services.boards.repaint_now(Subject.of(progress.tournament))
        else:
            await self._answer(interaction, progress.tournament, render)

    async def show_typed_flip(self, interaction: discord.Interaction, match: Match) -> None:
        """In Classic a round's first flip gets a short line, unless it begins the game. Any other gets a new board."""
        if match.flipped is None or match.mode.has_choices or match.dealt_by(interaction.id):
            await self.show(interaction, match)
        else:
            line = partial(notices.first_flip, match=match_view(match))
            await self._answer(interaction, match, line, notice=Board.wait_notice(match))

    async def show_status(self, interaction: discord.Interaction, found: Match | Progress) -> None:
        """The channel's tournaments follow in private, unless the caller has asked about an ordinary game of theirs."""
        await self._show_found(interaction, found)
        if isinstance(found, Match) and not found.fixture and found.find_seat(interaction.user.id) is not None:
            return
        for progress in await self._services.tournaments.on_in(action_of(interaction).channel_id):
            if isinstance(found, Match) or progress.tournament.id != found.tournament.id:
                await self._replies.add(interaction, partial(tournaments.tournament, event=tournament_view(progress)))
            await self._services.boards.make_sure_of(Subject.of(progress.tournament))

    async def _show_found(self, interaction: discord.Interaction, found: Match | Progress) -> None:
        """A player's board moves to the bottom. Anybody else gets a copy in private, and it stays where it is."""
        if isinstance(found, Progress):
            copy, pictures = partial(tournaments.tournament, event=tournament_view(found)), False
        elif found.find_seat(interaction.user.id) is None:
            view, live_id = await self._view_of(found, interaction.user.id), (await self._boards_of(found)).live_id
            copy, pictures = partial(notices.spectators_copy, match=view, live_id=live_id), found.settings.pictures
        else:
            await self.show(interaction, found)
            return
        render = partial(notices.with_pointer, render=copy, link=await self._link_elsewhere(interaction))
        await self._replies.private(interaction, render, pictures=pictures)

    async def show_too_late(self, interaction: discord.Interaction, match: Match) -> None:
        """A click on an earlier board is pointed to the live one. Anything else gets the game as it stands."""
        live_id, clicked = (await self._boards_of(match)).live_id, interaction.message
        if clicked and live_id and clicked.id < live_id and not match.private:
            render = partial(notices.too_late, match=match_view(match), live_id=live_id)
            await self._replies.private(interaction, render)
        else:
            await self.show(interaction, match)

    async def _with_missed_rounds(self, match: Match, render: Render) -> Render:
        """Outside servers a board stands still once its token is dead, and the game goes on without it."""
        before = await self._boards_of(match)
        live = before.live
        if not before.forbidden or not live or not match.is_dealt:
            return render
        just_settled = 1 if match.play.just_played else 0
        if match.game.rounds_played - live.round <= just_settled:
            return render
        return partial(catching_up.with_missed_rounds, render=render, match=match_view(match), last_shown=live.round)

    async def _point_to_thread(self, interaction: discord.Interaction, match: Match) -> None:
        """The game has gone to a thread, where the scheduler posts its board."""
        signpost = partial(notices.signpost, match=match_view(match))
        if interaction.message and interaction.message.id == match.channel_id and match.is_open:
            await self._answer(interaction, match, signpost, notice=Board.showing(match)._replace(role=Role.SIGNPOST))
        else:
            await self._replies.private(interaction, signpost)
            await self._services.boards.repaint_now(Subject.of(match))

    async def _answer(
        self,
        interaction: discord.Interaction,
        shown: Shown,
        render: Render,
        *,
        new_message: bool = False,
        notice: Board | None = None,
    ) -> None:
        before, board = await self._boards_of(shown), notice or Board.showing(shown)
        answer = Answer.PRIVATE if is_private(shown) else Answer.PUBLIC
        # A private board never takes the place of a public message.
        if interaction.message and not new_message and (interaction.message.flags.ephemeral or answer is Answer.PUBLIC):
            answer = Answer.EDIT
        clicked = before.find(interaction.message.id) if interaction.message and answer is Answer.EDIT else None
        unchanged = clicked.unchanged_for(board) if clicked else ALL_NEW
        plain = render
        if (
            isinstance(shown, Match)
            and not has_only_tokens(shown)
            and (before.forbidden or shown.dealt_by(interaction.id))
        ):
            render = partial(_with_warning, render=render, interaction=interaction, refused_before=before.forbidden)
        try:
            sent = await self._replies.send(interaction, render, wording_for(shown), answer, unchanged=unchanged)
        except SendFailed as failure:
            if answer is Answer.EDIT and failure.kind is ErrorKind.NEEDS_NEW_MESSAGE and not notice:
                await self._answer(interaction, shown, plain, new_message=True)  # which also reopens an archived thread
            else:
                await self._services.boards.failed(before.subject)
            return
        token = Token.issued(
            interaction.token, self._services.clock.now(), for_original=not Response.to(interaction).followed_up
        )
        board = board._replace(message_id=sent.message_id, has_picture=sent.has_picture, token=token)
        answer_to = interaction.id if answer is Answer.PUBLIC else None
        forced_private = Response.to(interaction).forced_private
        edits_own_copy = answer is Answer.EDIT and interaction.message and interaction.message.flags.ephemeral
        if (forced_private and board.role is not Role.OFFER) or (edits_own_copy and not is_private(shown)):
            await self._services.boards.repaint_now(before.subject)  # the board that everybody sees stays the live one
            return
        await self._services.boards.shown(shown, board, before, answer_to=answer_to)
        if forced_private:
            await self._services.offers.hidden(shown.id)

    async def _view_of(self, match: Match, viewer_id: int | None = None) -> MatchView:
        """With its stage in a tournament, unless the database has just failed."""
        view = match_view(match, viewer_id)
        try:
            return view._replace(stage=await self._services.tournaments.stage_of(match))
        except StorageError:
            return view

    async def _link_elsewhere(self, interaction: discord.Interaction) -> str | None:
        try:
            return await self._services.matches.link_elsewhere(action_of(interaction))
        except StorageError:
            return None

    async def _boards_of(self, shown: Shown) -> BoardSet:
        """The move is stored by now, so its answer goes out even if the database has failed since."""
        try:
            return await self._services.boards.of(Subject.of(shown))
        except StorageError:
            return BoardSet(Subject.of(shown))


def _with_warning(words: Wording, render: Render, interaction: discord.Interaction, refused_before: bool) -> Post:
    """A game can begin where the bot cannot post: say so at the start, and after each refused post."""
    post, missing = render(words), permissions.missing_to_post(interaction)
    if permissions.may_be_no_member(interaction):
        warning = refusals.cannot_see(words, permissions.invite_link(interaction.application_id))
    elif missing or refused_before:
        warning = refusals.cannot_post(words, missing)
    else:
        return post
    return post._replace(content=join_lines(post.content, warning))
