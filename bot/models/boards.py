"""Where a match or a tournament is on show. The game itself knows nothing of this."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias

from bot.models.deadlines import wait_ends
from bot.models.links import link
from bot.models.match import Match, Status
from bot.models.people import Token
from bot.models.tournament import Tournament
from engine.cards import Seat

# Long enough for an edit that is still on its way to land first.
REPAINT_SECONDS = 0.5
# A first flip's line has said it already, and a quick opponent's new board spares the edit.
REPAINT_AFTER_LINE_SECONDS = 3

Shown: TypeAlias = Match | Tournament


def is_private(shown: Shown) -> bool:
    return isinstance(shown, Match) and shown.private


def is_outside_servers(shown: Shown) -> bool:
    return isinstance(shown, Match) and shown.outside_servers


def has_only_tokens(shown: Shown) -> bool:
    """The bot cannot reach its messages by channel."""
    return is_private(shown) or is_outside_servers(shown)


def is_done_with_thread(shown: Shown) -> bool:
    """It had a thread of its own, which can now be archived."""
    return isinstance(shown, Match) and shown.parent_id is not None and not shown.is_open


class Subject(NamedTuple):
    """The match or tournament that some boards show."""

    id: int
    guild_id: int
    channel_id: int
    is_tournament: bool

    @classmethod
    def of(cls, shown: Shown) -> "Subject":
        return cls(shown.id, shown.guild_id, shown.channel_id, isinstance(shown, Tournament))


class Role(StrEnum):
    OFFER = "offer"
    TABLE = "table"
    RESULT = "result"
    BRACKET = "bracket"
    # Notices have no buttons, and are never the live board.
    WAIT_NOTICE = "wait"  # a first flip's line, or a reminder
    AUTO_NOTICE = "auto"
    TURN_NOTICE = "turn"  # a slow game's ping
    SIGNPOST = "signpost"  # an offer that links to its game's thread, and later gives the result


class Unchanged(NamedTuple):
    """The parts of a message that an edit can leave as they are."""

    buttons: bool = False
    picture: bool = False


ALL_NEW = Unchanged()


class Board(NamedTuple):
    """One message, and what it shows."""

    message_id: int
    role: Role
    version: int | None = None  # of its subject; None if an edit failed, or may have been overtaken
    round: int = 0  # the last one settled
    has_picture: bool = False
    token: Token | None = None
    edits: int = 0  # how often it has been noted
    was_offer: bool = False
    wait_ends: float | None = None  # the deadline that a wait notice names
    seats: tuple[Seat, ...] = ()  # whom a notice of Auto or of a turn is about

    @classmethod
    def showing(cls, shown: Shown, message_id: int = 0) -> "Board":
        if isinstance(shown, Tournament):
            return cls(message_id, Role.BRACKET, shown.version)
        if not shown.is_dealt:
            return cls(message_id, Role.OFFER, shown.version)
        role = Role.TABLE if shown.status is Status.PLAYING else Role.RESULT
        return cls(message_id, role, shown.version, shown.game.rounds_played)

    @classmethod
    def wait_notice(cls, match: Match) -> "Board":
        return cls.showing(match)._replace(role=Role.WAIT_NOTICE, wait_ends=wait_ends(match))

    @classmethod
    def notice_to(cls, seats: tuple[Seat, ...], role: Role, match: Match) -> "Board":
        return cls.showing(match)._replace(role=role, seats=seats)

    @property
    def is_notice(self) -> bool:
        return self.role in (Role.WAIT_NOTICE, Role.AUTO_NOTICE, Role.TURN_NOTICE)

    def shows_same_round_as(self, other: "Board") -> bool:
        return (self.role, self.round) == (other.role, other.round)

    def unchanged_for(self, wanted: "Board") -> Unchanged:
        """A round's picture and buttons stay until the next is settled, so an edit need not send them again."""
        is_certain = self.version is not None
        if is_certain and self.role is Role.TABLE and self.round > 0 and self.shows_same_round_as(wanted):
            return Unchanged(buttons=True, picture=self.has_picture)
        return ALL_NEW

    def still_holds(self, shown: Shown) -> bool:
        if not isinstance(shown, Match) or shown.status is not Status.PLAYING:
            return False
        if self.role is Role.SIGNPOST:
            return True
        if self.role is Role.WAIT_NOTICE:
            return self.round == shown.game.rounds_played and self.wait_ends == wait_ends(shown)
        if self.role is Role.TURN_NOTICE:
            return self.round == shown.game.rounds_played and any(seat in shown.to_move for seat in self.seats)
        return self.role is Role.AUTO_NOTICE and all(shown.timed_out[seat] for seat in self.seats)


class BoardSet(NamedTuple):
    """All the boards of one subject, and the work that is owed on them."""

    subject: Subject
    boards: tuple[Board, ...] = ()  # oldest first
    wanted: int = 0  # the version of the subject that the live board must show
    repaint_at: float | None = None  # when the scheduler shows it, unless somebody has by then
    tidy_at: float | None = None  # when it retires the messages that are spent
    forbidden: bool = False  # Discord refused the bot's last own post, or outside servers no token was alive
    version: int = 0

    @property
    def live(self) -> Board | None:
        for board in reversed(self.boards):
            if not board.is_notice and not self.is_signpost(board):
                return board
        return None

    @property
    def link(self) -> str:
        """To the live board, or to its channel while there is none. Outside servers only the match knows the way."""
        return link(self.subject.guild_id, self.subject.channel_id, self.live_id)

    @property
    def live_id(self) -> int | None:
        live = self.live
        return live.message_id if live else None

    @property
    def is_current(self) -> bool:
        live = self.live
        return live is not None and live.version is not None and live.version >= self.wanted

    def is_signpost(self, board: Board) -> bool:
        """The offer on which the game's thread hangs. A thread has the id of its message."""
        return board.message_id == self.subject.channel_id

    def find(self, message_id: int) -> Board | None:
        return next((board for board in self.boards if board.message_id == message_id), None)

    def spent(self, shown: Shown) -> list[Board]:
        """Every earlier board, and every notice or signpost that is no longer true."""
        live = self.live
        return [board for board in self.boards if board is not live and not board.still_holds(shown)]

    def belongs_in_log(self, spent: Board) -> bool:
        """The last board to show each round stays, cut down."""
        newer = self.boards[self.boards.index(spent) + 1 :]
        return spent.role is Role.TABLE and spent.round > 0 and not any(map(spent.shows_same_round_as, newer))

    def with_board(self, board: Board, before: "BoardSet", *, private: bool = False) -> "BoardSet":
        """Note a message that was sent or edited. `before` is this set as it was when the request began.

        Private boards may be in any channel, so of those the live one is the last used, and not the last posted.
        """
        known, known_before = self.find(board.message_id), before.find(board.message_id)
        if _edits(known) != _edits(known_before):
            board = board._replace(version=None)  # another edit was noted meanwhile, and either may have landed last
        if earlier := known or known_before:
            was_offer = earlier.was_offer or earlier.role is Role.OFFER
            board = board._replace(token=board.token or earlier.token, was_offer=was_offer)
        boards = [each for each in self.boards if each is not known]
        boards.append(board._replace(edits=_edits(known) + 1))
        if not private:
            boards.sort(key=lambda each: each.message_id)
        return self._replace(boards=tuple(boards))

    def without(self, retired: list[Board], shown: Shown) -> "BoardSet":
        """A board that somebody has edited again meanwhile is no longer equal to its old self, and so stays."""
        boards = []
        for board in self.boards:
            if board not in retired:
                boards.append(board)
            elif self.is_signpost(board) and not is_done_with_thread(shown):  # it has the result still to give
                boards.append(board._replace(role=Role.SIGNPOST))
        return self._replace(boards=tuple(boards))

    def with_doubt(self) -> "BoardSet":
        """After a request that failed, and yet may have landed."""
        return self._replace(boards=tuple(board._replace(version=None) for board in self.boards))

    def with_work_owed(self, shown: Shown, now: float, repaint_in: float) -> "BoardSet":
        # If the subject has moved on since it was shown, only a look at it can tell which notices are spent.
        cannot_tell = shown.version < self.wanted and any(board.is_notice for board in self.boards)
        owes_tidying = cannot_tell or self.spent(shown) or is_done_with_thread(shown)
        tidy_at = now if owes_tidying else self.tidy_at
        if not self.is_current:
            soon = now + repaint_in
            return self._replace(repaint_at=min(self.repaint_at or soon, soon), tidy_at=tidy_at)
        boards, live = self.boards, self.live
        if isinstance(shown, Match) and not shown.is_open:  # its last board will need no more edits
            boards = tuple(board._replace(token=None) if board is live else board for board in boards)
        return self._replace(boards=boards, repaint_at=None, tidy_at=tidy_at)


class ExpectedAnswer(NamedTuple):
    """A new message that answers an interaction, until its id is known."""

    interaction_id: int
    subject: Subject
    board: Board


def _edits(board: Board | None) -> int:
    return board.edits if board else 0
