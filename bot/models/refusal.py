"""Why the bot says no. The words for each reason are in display/refusals.py."""

from enum import Enum, auto

from engine import Card


class Reason(Enum):
    # Offers
    SELF_CHALLENGE = auto()
    BOT_CHALLENGE = auto()
    LEVEL_NEEDS_BOT = auto()
    LEVEL_NEEDS_TACTICS = auto()
    NOBODY_ELSE_HERE = auto()
    SLOW_NEEDS_THREAD = auto()
    SLOW_THREADS_OFF = auto()
    NO_ROOM = auto()
    ONE_GAME_HERE = auto()
    ALREADY_CHALLENGED = auto()
    CHALLENGED_FIRST = auto()
    NOT_TAKING_CHALLENGES = auto()
    TOO_MANY_BLOCKS = auto()
    CANNOT_BLOCK = auto()
    TOO_MANY_OFFERS = auto()
    OWN_OFFER = auto()
    NOT_YOUR_OFFER = auto()
    NOT_THE_CHALLENGER = auto()
    OFFER_LAPSED = auto()
    OFFER_CLOSED = auto()
    OFFER_TAKEN = auto()
    OPPONENT_ERASED = auto()
    # Games
    NO_GAME = auto()
    NOTHING_TO_END = auto()
    GAME_ELSEWHERE = auto()
    NOT_BEGUN = auto()
    NOT_A_PLAYER = auto()
    NOT_YOUR_BUTTON = auto()
    ALREADY_FLIPPED = auto()
    ALREADY_CHOSEN = auto()
    NOT_YOUR_ROW = auto()
    NOT_YOUR_REVIEW = auto()
    # The daily deal
    DAILY_USED = auto()
    DAILY_GOES_ON = auto()
    DAILY_CLOSED = auto()
    DAILY_STILL_SECRET = auto()
    CANNOT_VOID_DAILY = auto()
    # Records
    NO_FINISHED_GAME = auto()
    UNKNOWN_GAME = auto()
    BOT_RECORD = auto()
    FILE_UNDER_WAY = auto()
    # Tournaments
    TOURNAMENT_HERE = auto()
    SLOW_GAME_HERE = auto()
    TOURNAMENT_CLOSED = auto()
    TOURNAMENT_FULL = auto()
    NOT_THE_OPENER = auto()
    TOO_FEW_ENTRANTS = auto()
    NEEDS_THREADS = auto()
    CANNOT_HOST = auto()
    CANNOT_HOST_OR_SEE = auto()
    CANNOT_CANCEL = auto()
    NOT_STILL_IN = auto()
    GAME_IS_DEALT = auto()
    NOT_YET_DEALT = auto()
    # The calendar
    CANNOT_SCHEDULE = auto()
    ALREADY_SCHEDULED = auto()
    STARTS_BY_ITSELF = auto()
    WHICH_TO_END = auto()
    NEEDS_TIME = auto()
    UNREADABLE_TIME = auto()
    AMBIGUOUS_TIME = auto()
    TIME_IS_PAST = auto()
    UNKNOWN_TIMEZONE = auto()
    # Champions
    CANNOT_ANNOUNCE_THERE = auto()
    CANNOT_CHECK_CHANNEL = auto()
    NEEDS_ADMINISTRATOR = auto()
    CANNOT_GIVE_ROLE = auto()
    # Moderation
    BANNED = auto()
    OPPONENT_BANNED = auto()
    CANNOT_BAN = auto()
    NOT_BANNED = auto()
    NOTHING_TO_VOID = auto()
    ALREADY_RESET = auto()
    # Any command
    SERVERS_ONLY = auto()
    NEEDS_MANAGE_MESSAGES = auto()
    NEEDS_MANAGE_SERVER = auto()
    NOT_ALLOWED = auto()
    TOO_FAST = auto()
    STILL_WORKING = auto()
    COOLDOWN = auto()
    OUTDATED = auto()
    BAD_OPTION = auto()
    NOT_SAVED = auto()
    MAYBE_SAVED = auto()
    HALF_ERASED = auto()
    BROKEN = auto()


class Refusal(Exception):
    """An action that changes nothing. `details` fill the blanks in the reason's words."""

    def __init__(self, reason: Reason, **details: int | str | Card) -> None:
        super().__init__(reason.name)
        self.reason = reason
        self.details = details
