"""What a player can boast of. One entry here is a whole achievement."""

from collections.abc import Callable, Collection
from enum import Enum, auto
from typing import NamedTuple

from bot.languages import translatable
from bot.models.modes import Mode
from bot.models.story import Story
from engine import Ending, Level, Outcome, Result
from engine.cards import Seat
from engine.dealing import digest

_ACE = 14


class Arena(Enum):
    """Where an achievement is earned."""

    PEOPLE = auto()
    BOT = auto()  # in a full-length game of Tactics, with every choice made by hand
    DAILY = auto()


class Performance(NamedTuple):
    """One player's part in a finished game."""

    story: Story
    seat: Seat
    streak: int = 0  # wins in a row, this game included
    arena: Arena = Arena.PEOPLE
    mode: Mode = Mode.CLASSIC
    level: Level | None = None  # the bot's

    @property
    def won(self) -> bool:
        return self.story.victor == self.seat

    @property
    def ending(self) -> Ending | None:
        return self.story.outcome.ending if self.story.outcome else None


class Achievement(NamedTuple):
    key: str  # stored, so it never changes
    emoji: str
    name: str
    description: str
    share: float  # of games in which a player does this, from `simulate --achievements` or scripts/rarity.py
    deed: Callable[[Performance], bool] = lambda me: True
    arena: Arena = Arena.PEOPLE
    streak: int = 0  # the wins, or in the daily deal the days, that it takes in a row
    mode: Mode | None = None  # None is either

    @property
    def is_in_classic(self) -> bool:
        return self.arena is Arena.PEOPLE and self.mode is not Mode.TACTICS

    def met_by(self, me: Performance) -> bool:
        is_the_place = me.arena is self.arena and self.mode in (None, me.mode)
        return is_the_place and me.streak >= self.streak and self.deed(me)


def _won_war_with_kept_ace(me: Performance) -> bool:
    for played, kept in zip(me.story.rounds, me.story.kept, strict=True):
        card = kept[me.seat]
        if card and card.rank == _ACE and played.wars and played.wars[0].winner == me.seat:
            return True
    return False


ACHIEVEMENTS = (
    Achievement(
        "first_win",
        "🎖️",
        translatable("First Victory"),
        translatable("Win a game that is played to its end."),
        0.499,
        lambda me: me.won,
    ),
    Achievement(
        "overtime",
        "🔁",
        translatable("Overtime"),
        translatable("Win a war that was tied."),
        0.157,
        lambda me: any(len(war.battles) > 1 and war.winner == me.seat for each in me.story.rounds for war in each.wars),
    ),
    Achievement(
        "two_fronts",
        "🗡️",
        translatable("Two Fronts"),
        translatable("Win two wars in one round."),
        0.243,
        lambda me: any(each.wars_won(me.seat) >= 2 for each in me.story.rounds),
    ),
    Achievement(
        "bloodbath",
        "💀",
        translatable("Bloodbath"),
        translatable("Take a table on which 24 cards or more fall."),
        0.04,
        lambda me: any(each.winner == me.seat and len(each.casualties) >= 24 for each in me.story.rounds),
    ),
    Achievement(
        "blitz",
        "⚡",
        translatable("Blitz"),
        translatable("Leave your opponent short of cards within 7 rounds."),
        0.014,
        lambda me: me.won and me.ending is not Ending.ROUND_LIMIT and len(me.story.rounds) <= 7,
    ),
    Achievement(
        "siege",
        "🏰",
        translatable("Long Siege"),
        translatable("Win a game of 30 rounds or more."),
        0.016,
        lambda me: me.won and len(me.story.rounds) >= 30,
    ),
    Achievement(
        "clean_sweep",
        "🧹",
        translatable("Clean Sweep"),
        translatable("Take your opponent's very last card."),
        0.023,
        lambda me: me.won and me.ending is Ending.OUT_OF_CARDS,
    ),
    Achievement(
        "triple_war",
        "🔱",
        translatable("Triple War"),
        translatable("Fight three wars in one round."),
        0.023,
        lambda me: any(len(each.wars) == 3 and each.result is Result.WON for each in me.story.rounds),
    ),
    Achievement(
        "on_a_roll",
        "🔥",
        translatable("On a Roll"),
        translatable("Win five games in a row."),
        0.031,
        streak=5,
    ),
    Achievement(
        "miracle",
        "🌅",
        translatable("Miracle"),
        translatable("Win from a chance of under 5%."),
        0.009,
        lambda me: me.won and min(me.story.chances_of(me.seat)) < 0.05,
    ),
    Achievement(
        "armistice",
        "🕊️",
        translatable("Armistice"),
        translatable("Draw a game in which both sides run short together."),
        0.002,
        lambda me: me.story.outcome in (Outcome(None, Ending.TOO_FEW_CARDS), Outcome(None, Ending.OUT_OF_CARDS)),
    ),
    Achievement(
        "unstoppable",
        "👑",
        translatable("Unstoppable"),
        translatable("Win ten games in a row."),
        0.001,
        streak=10,
    ),
    Achievement(
        "tactician",
        "🧭",
        translatable("Tactician"),
        translatable("Beat a person at Tactics."),
        0.503,
        lambda me: me.won,
        mode=Mode.TACTICS,
    ),
    Achievement(
        "ambush",
        "🏹",
        translatable("Ambush"),
        translatable("Keep an ace back, and win the war that it fights."),
        0.791,
        _won_war_with_kept_ace,
        mode=Mode.TACTICS,
    ),
    Achievement(
        "beat_recruit",
        "🪖",
        translatable("Basic Training"),
        translatable("Beat the Recruit in a full game, without Auto."),
        0.78,
        lambda me: me.won and me.level is Level.RECRUIT,
        Arena.BOT,
    ),
    Achievement(
        "beat_captain",
        "🎗️",
        translatable("Field Promotion"),
        translatable("Beat the Captain in a full game, without Auto."),
        0.491,
        lambda me: me.won and me.level is Level.CAPTAIN,
        Arena.BOT,
    ),
    Achievement(
        "beat_general",
        "⭐",
        translatable("High Command"),
        translatable("Beat the General in a full game, without Auto."),
        0.26,
        lambda me: me.won and me.level is Level.GENERAL,
        Arena.BOT,
    ),
    Achievement(
        "three_days",
        "☀️",
        translatable("On Duty"),
        translatable("Finish the daily deal three days in a row."),
        0.639,
        arena=Arena.DAILY,
        streak=3,
    ),
    Achievement(
        "fortnight",
        "⛺",
        translatable("Campaigner"),
        translatable("Finish the daily deal 14 days in a row."),
        0.054,
        arena=Arena.DAILY,
        streak=14,
    ),
    Achievement(
        "thirty_days",
        "🗿",
        translatable("Old Guard"),
        translatable("Finish the daily deal 30 days in a row."),
        0.001,
        arena=Arena.DAILY,
        streak=30,
    ),
)

# A career that was counted with another list is counted again, so that a new achievement reaches old games.
CATALOGUE = digest(" ".join(each.key for each in ACHIEVEMENTS))[:8]


def newly_earned(me: Performance, already: Collection[str]) -> tuple[str, ...]:
    return tuple(each.key for each in ACHIEVEMENTS if each.key not in already and each.met_by(me))
