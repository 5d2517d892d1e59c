"""The sources from which the live messages of challenges and matches are drawn."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.core.post import Post, Render
from bot.core.wording import Wording
from bot.discord_ui.live.source import LiveMessageSource
from bot.discord_ui.posted import MessageSet, PostedMessage, Role
from bot.games.boards import challenges, notices
from bot.games.boards.board import board, first_board, log_entry
from bot.games.hooks import GameHooks
from bot.games.model.challenge import Challenge
from bot.games.model.deadlines import SLOW_UNSEEN_SECONDS, UNSEEN_SECONDS, to_ping_again, with_new_clock
from bot.games.model.match import AnyGame, Match, scope_of
from bot.games.model.modes import MODES
from bot.games.model.result import Cause
from bot.games.model.terms import Terms, one_step_up
from bot.games.model.visible import MatchView, challenge_view, match_view
from bot.games.service import lifecycle
from bot.games.store import matches, results
from bot.storage import members
from bot.storage.backend import StorageError
from bot.storage.database import Database, Reader, Transaction
from engine.cards import Seat

_GAMES_BEFORE_STEP_UP = 3  # in a row, of one mode


class GameSource(LiveMessageSource):
    """The base of both sources. A match takes over its challenge's messages, so the two are of one kind."""

    kind = lifecycle.KIND

    def __init__(self, game: AnyGame) -> None:
        super().__init__(game.id, game.version, game.place, is_over=not game.is_open)
        self.scope = scope_of(game)
        self._game = game

    @classmethod
    async def load(cls, db: Reader, source_id: int) -> LiveMessageSource | None:
        """Return the source for a stored game, or None if there is none, as for a challenge that closed long ago."""
        game = await matches.by_id(db, source_id)
        if isinstance(game, Match):
            return await MatchSource.of(db, game)
        if isinstance(game, Challenge):
            return ChallengeSource(game)
        return None

    @property
    def as_posted(self) -> PostedMessage:
        return lifecycle.as_posted(self._game)

    async def abandon(self, tx: Transaction) -> None:
        """Call off a match in play whose board can no longer be shown."""
        match = await matches.match_by_id(tx, self.id)
        if match and match.is_open:
            await lifecycle.save(tx, match.called_off(Cause.UNSEEN, tx.now), repaint_in=0)


class ChallengeSource(GameSource):
    """The source of a challenge's message."""

    def __init__(self, challenge: Challenge) -> None:
        super().__init__(challenge)
        self.view = challenge_view(challenge)
        self.is_worth_a_new_message = challenge.is_open

    def render(self, words: Wording) -> Post:
        return challenges.invitation(words, self.view, modes=MODES.values())

    def is_still_true(self, notice: PostedMessage) -> bool:
        """Return whether a notice should stay up. Only the ping of a role does, while the challenge is open."""
        return notice.role is Role.CALL_NOTICE and not self.is_over


class MatchSource(GameSource):
    """The source of a match's board."""

    def __init__(self, match: Match, view: MatchView) -> None:
        super().__init__(match)
        self.match = match
        self.view = view
        self.is_waited_for = match.can_stand_still
        self.abandon_after_seconds = SLOW_UNSEEN_SECONDS if match.terms.is_slow else UNSEEN_SECONDS

    @classmethod
    async def of(cls, db: Reader, match: Match, seen_on: int | None = None) -> "MatchSource":
        """Return the source for a match, with any heading from a feature and any offer of a harder game.

        If the database fails, the board goes without those. `seen_on` is the server where the board is shown, which
        for a daily deal may differ from the one where it began.
        """
        view = match_view(match)
        with suppress(StorageError):
            if match.origin.day and seen_on is not None and seen_on != match.place.guild_id:
                view = match_view(await _as_on_server(db, match, seen_on))
            if view.outcome and match.origin.allows_rematch:
                view = view._replace(step_up=await _step_up_to_offer(db, match))
            for feature in db.features_with(GameHooks):
                if heading := await feature.board_heading(db, view):
                    view = view._replace(heading=heading)
        return cls(match, view)

    def render(self, words: Wording) -> Post:
        return board(words, self.view)

    def render_first(self, words: Wording) -> Post:
        """Return the first board. In a tournament or a new thread it pings the players, who are not looking yet."""
        if self.match.origin.is_in_tournament or self.place.parent_id:
            return first_board(words, self.view)
        return self.render(words)

    def notice(self, role: Role, seats: tuple[Seat, ...] = ()) -> PostedMessage:
        """Return what to store about a notice to these seats, so that `is_still_true` can judge it later."""
        wait_ends = self.view.wait_ends if role is Role.WAIT_NOTICE else None
        return self.as_posted.replace(role=role, seats=seats, wait_ends=wait_ends)

    def is_still_true(self, notice: PostedMessage) -> bool:
        """Return whether a notice, such as a reminder, still applies to the match and so should stay up."""
        if self.is_over:
            return False
        is_this_round = notice.round == self.view.rounds_played
        match notice.role:
            case Role.THREAD_LINK:
                return True
            case Role.WAIT_NOTICE:
                return is_this_round and notice.wait_ends == self.view.wait_ends
            case Role.TURN_NOTICE:
                return is_this_round and any(seat in self.view.to_move for seat in notice.seats)
            case Role.AUTO_NOTICE:
                return all(self.view.seats[seat].timed_out for seat in notice.seats)
        return False

    def remains_of(self, message: PostedMessage, messages: MessageSet) -> Render | None:
        """Return what an earlier message of the match is cut down to, or None if it is to be deleted.

        The last board of each round stays as a log, and the challenge's message keeps the commitment on show.
        """
        if messages.is_thread_link(message):
            return partial(notices.thread_link, match=self.view._replace(heading=None))
        if message.role is Role.STEP and message.round > 0 and messages.is_last_to_show_its_step(message):
            play = self.match.play.rewound_to(message.round)
            assert play.last_round
            return partial(log_entry, played=play.last_round, players=self.view.players, kept=play.last_kept)
        if message.role is Role.INVITATION or message.was_offer:
            return partial(challenges.accepted, match=self.view)
        return None

    async def before_repaint(self, db: Database, messages: MessageSet) -> LiveMessageSource:
        """Return the source to repaint from, after restarting the clock of a match whose board is overdue.

        A player's time runs only from when the board is up, so each try at such a board restarts it.
        """
        live = messages.live
        if self.match.origin.day and live and live.token and live.token.guild_id != self.place.guild_id:
            return await MatchSource.of(db.read(), self.match, seen_on=live.token.guild_id)

        is_overdue = messages.unseen_since is not None or not live or live.role is Role.INVITATION
        if not is_overdue or not self.match.can_stand_still:
            return self
        async with db.transaction(self.scope) as tx:
            match = await matches.match_by_id(tx, self.id)
            if not match:
                return self
            if match.can_stand_still:
                match = with_new_clock(match, tx.now)
                if messages.forbidden:
                    match = to_ping_again(match)
                await lifecycle.save_quietly(tx, match)
        return await MatchSource.of(db.read(), match)

    async def on_shown_after_failure(self, tx: Transaction) -> None:
        """Restart the clock of a match that the bot could not show, once somebody's own command has shown it."""
        match = await matches.match_by_id(tx, self.id)
        if match and match.can_stand_still and match.clock.not_before:  # or else a move has just restarted it
            await lifecycle.save(tx, with_new_clock(match, tx.now), repaint_in=0)


async def _as_on_server(db: Reader, attempt: Match, guild_id: int) -> Match:
    """Return an attempt at the daily deal as if it were on that server, under its player's name there."""
    place = replace(attempt.place, guild_id=guild_id, settings=await members.settings(db, guild_id))
    player = await members.find(db, guild_id, attempt.players[0].id) or attempt.players[0]
    return replace(attempt, place=place).with_player(0, person=player)


async def _step_up_to_offer(db: Reader, match: Match) -> Terms | None:
    """Return the harder terms that a finished match's last board offers, or None.

    They are offered after a win over one of the bot's levels, or after a few games in a row of one mode.
    """
    assert match.game.outcome
    harder = one_step_up(match.terms)
    if not harder:
        return None
    if match.terms.level:
        beat_the_bot = match.game.outcome.winner == 0
        return harder if beat_the_bot else None
    first, second = match.players
    modes = await results.latest_modes(db, match.place.guild_id, first.id, second.id, _GAMES_BEFORE_STEP_UP)
    kept_to_this_mode = modes == [match.terms.mode.key] * _GAMES_BEFORE_STEP_UP
    return harder if kept_to_this_mode else None
