"""The commands and buttons of a game: playing it, leaving it, and looking back at it."""

import asyncio
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core import shared_buttons
from bot.core.post import only_text
from bot.core.questions import nothing_done
from bot.core.refusals import NEEDS_MANAGE_MESSAGES, OUTDATED, Refusal
from bot.discord_ui.actions import action_of, log_action
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Cog
from bot.discord_ui.gate import SAVES_NAME, Work
from bot.discord_ui.registration import anywhere
from bot.games import pictures
from bot.games.boards import notices, proofs
from bot.games.boards.calling_off import challenges_closed
from bot.games.boards.details import challenge_details, details
from bot.games.boards.own_games import own_games
from bot.games.boards.review import review_post
from bot.games.commands import sharing, showing
from bot.games.commands.threads import accept_with_thread
from bot.games.model import refusals
from bot.games.model.challenge import Challenge
from bot.games.model.match import Status, seat_of
from bot.games.model.story import review
from bot.games.model.visible import challenge_view
from bot.games.service import calling_off, lookup, moves
from bot.games.service.lookup import TooLate
from bot.games.service.moves import MustChoose, OpenChallenge, Turn
from bot.storage import members

_REVIEW = Work(1)  # a review is costly, since it weighs every choice of a game


class Games(Cog):
    """The commands and buttons of a game once it has been dealt."""

    async def cog_load(self) -> None:
        """Register the answer to a press that comes too late, and get the pictures ready."""
        await super().cog_load()
        self.bot.errors.answers[TooLate] = partial(showing.show_too_late, self.bot)
        if self.db.context.pictures:
            await asyncio.to_thread(pictures.prepare)

    @app_commands.command(description=_("Flip your three cards, or accept a challenge"), extras={SAVES_NAME: True})
    @anywhere
    async def flip(self, interaction: discord.Interaction) -> None:
        """Flip in the caller's game. If the move needs a button, show the message that has it."""
        flip = partial(moves.typed_flip, self.db, action_of(interaction))
        try:
            moved = await accept_with_thread(self.bot, interaction, flip)
        except MustChoose:
            await showing.show_status(self.bot, interaction)
        except OpenChallenge as open_challenge:
            copy = partial(notices.open_challenge, challenge=challenge_view(open_challenge.challenge))
            render = await showing.with_link_to_own_game(self.bot, interaction, copy)
            await self.replies.private(interaction, render)
        else:
            await showing.show_typed_flip(self.bot, interaction, moved)

    @app_commands.command(description=_("Show your game again, or this channel's"))
    @anywhere
    async def status(self, interaction: discord.Interaction) -> None:
        await showing.show_status(self.bot, interaction)

    @app_commands.command(description=_("Your games and challenges, with links"))
    @anywhere
    async def games(self, interaction: discord.Interaction) -> None:
        self.bot.gate.limit_costly_work(interaction)
        db = self.db.read()
        action = action_of(interaction)
        games = await lookup.open_games(db, action)
        others = await lookup.summary_rows(db, action)
        await self.replies.private(interaction, partial(own_games, games=games, others=others))

    @app_commands.command(description=_("Give up your game, as a loss"))
    @anywhere
    async def resign(self, interaction: discord.Interaction) -> None:
        game = await moves.resign(self.db, action_of(interaction))
        await showing.show(self.bot, interaction, game)

    @app_commands.command(description=_("Call off this channel's game or tournament, and its challenges (moderators)"))
    @app_commands.default_permissions(manage_messages=True)
    @app_commands.checks.has_permissions(manage_messages=True)  # an admin can override the default, but not this
    async def end(self, interaction: discord.Interaction) -> None:
        """Ask a moderator to confirm what to call off. If there are only challenges, close them at once."""
        action = action_of(interaction)
        db = self.db.read()
        if questions := await calling_off.questions(db, action):
            await self.replies.private(interaction, partial(questions[0].render, now=db.now))
            for question in questions[1:]:
                await self.replies.follow_up(interaction, partial(question.render, now=db.now))
            return
        count = await calling_off.close_challenges(self.db, action)
        log_action(interaction, "end")
        report = only_text(partial(challenges_closed, moderator=action.person, count=count))
        await self.replies.public(interaction, report)

    @button("end")
    async def end_confirmed(self, interaction: discord.Interaction, target_id: int, stamp: str) -> None:
        """Call off what a moderator has confirmed, and tell the channel."""
        if not interaction.permissions.manage_messages:  # they may have lost it since they were asked
            raise Refusal(NEEDS_MANAGE_MESSAGES)
        report = only_text(await calling_off.call_off(self.db, action_of(interaction), target_id, stamp))
        log_action(interaction, "end")
        await self.replies.private(interaction, report, edit=True)
        await self.replies.tell_channel(interaction, report)

    @button("flip")
    async def flip_button(self, interaction: discord.Interaction, match_id: int, round_number: int) -> None:
        moved = await moves.flip(self.db, action_of(interaction), Turn(match_id, round_number))
        await showing.show_move(self.bot, interaction, moved)

    @button("hold")
    async def hold(
        self, interaction: discord.Interaction, match_id: int, round_number: int, row: int, place: int
    ) -> None:
        """Keep the card at `place` in reserve, for the player whose `row` of buttons it is in."""
        moved = await moves.hold(self.db, action_of(interaction), Turn(match_id, round_number), row, place)
        await showing.show_move(self.bot, interaction, moved)

    @button("flip_row")
    async def flip_row(self, interaction: discord.Interaction, match_id: int, round_number: int, row: int) -> None:
        """Flip for a Tactics player who has too few cards to keep one in reserve."""
        moved = await moves.hold(self.db, action_of(interaction), Turn(match_id, round_number), row, None)
        await showing.show_move(self.bot, interaction, moved)

    @button("auto")
    async def auto(self, interaction: discord.Interaction, match_id: int) -> None:
        """Turn Auto on or off for the player who pressed it."""
        moved = await moves.toggle_auto(self.db, action_of(interaction), match_id)
        await showing.show_move(self.bot, interaction, moved)

    @button("continue")
    async def continue_button(self, interaction: discord.Interaction, match_id: int) -> None:
        """Show a player their game as it stands, without making a move."""
        action = action_of(interaction)
        match = await lookup.clicked_match(self.db.read(), action, match_id)
        seat = seat_of(match, action.person, refusals.NOT_YOUR_BUTTON)
        match = match.with_player(seat, person=action.person)  # a daily deal may have begun under another name
        await showing.show_too_late(self.bot, interaction, TooLate(match))

    @button("play_out")
    async def play_out(self, interaction: discord.Interaction, match_id: int, stamp: str = "") -> None:
        """Play a practice game to its end on Auto, once its player has confirmed that."""
        moved = await moves.toggle_auto(self.db, action_of(interaction), match_id, stamp)
        await showing.show_after_question(self.bot, interaction, moved.match)

    @button("resign")
    async def resign_button(self, interaction: discord.Interaction, match_id: int) -> None:
        """Ask a player to confirm that they resign. The error handler posts the question that this raises."""
        db = self.db.read()
        action = action_of(interaction)
        match, _seat = await moves.own_game_in_play(db, action, match_id)
        raise moves.question_for_resigning(match, action.person, db.now).asked(db.now)

    @button("resign_confirmed")
    async def resign_confirmed(self, interaction: discord.Interaction, match_id: int, stamp: str = "") -> None:
        """Resign the game, now that its player has pressed Confirm.

        `stamp` says when they were asked and what they were told. If it is old, or missing, they are asked again.
        """
        match = await moves.resign_by_button(self.db, action_of(interaction), match_id, stamp)
        await showing.show_after_question(self.bot, interaction, match)

    @button(shared_buttons.GO_BACK)
    async def go_back(self, interaction: discord.Interaction) -> None:
        """Dismiss a question without doing what it asked about."""
        await self.replies.private(interaction, nothing_done, edit=True)

    @button("share")
    async def share(self, interaction: discord.Interaction, match_id: int) -> None:
        """Post the result of a private game in the channel."""
        await sharing.share_result(self.bot, interaction, match_id, notices.shared_result)

    @button("details")
    async def details(self, interaction: discord.Interaction, game_id: int) -> None:
        """Show the details of a challenge or a match in private."""
        self.bot.gate.limit_costly_work(interaction)
        db = self.db.read()
        action = action_of(interaction)
        game = await lookup.clicked_game(db, action, game_id)
        if isinstance(game, Challenge):
            await self.replies.private(interaction, partial(challenge_details, challenge=challenge_view(game)))
            return
        view = await lookup.view_for(db, action, game)
        settings = await members.settings(db, action.guild_id)
        await self.replies.private(interaction, partial(details, match=view), pictures=settings.pictures)

    @button("how_to_check")
    async def how_to_check(self, interaction: discord.Interaction) -> None:
        await self.replies.private(interaction, proofs.how_to_check)

    @button("review")
    async def review(self, interaction: discord.Interaction, match_id: int) -> None:
        await self._show_review(interaction, match_id, 0, edit=False)

    @button("review_page")
    async def review_page(self, interaction: discord.Interaction, match_id: int, page: int) -> None:
        await self._show_review(interaction, match_id, page, edit=True)

    async def _show_review(self, interaction: discord.Interaction, match_id: int, page: int, *, edit: bool) -> None:
        """Show a player one page of the review of their choices in a finished game."""
        self.bot.gate.limit_costly_work(interaction, _REVIEW)
        db = self.db.read()
        action = action_of(interaction)
        match = await lookup.clicked_match(db, action, match_id)
        seat = seat_of(match, action.person, refusals.NOT_YOUR_REVIEW)
        if match.status is not Status.FINISHED or not match.terms.mode.has_review:  # in play, it would be advice
            raise Refusal(OUTDATED)
        settings = await members.settings(db, action.guild_id)
        view = await lookup.view_for(db, action, match)
        reviewed = await asyncio.to_thread(review, match, seat)
        render = partial(review_post, players=view.players, reviewed=reviewed, page=page)
        await self.replies.private(interaction, render, edit=edit, pictures=settings.pictures)
