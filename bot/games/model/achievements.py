"""What a player can boast of. One entry here is a whole achievement."""

from collections.abc import Callable, Collection
from enum import Enum, auto
from typing import NamedTuple

from bot.core.languages import translatable
from bot.core.wording import LazyText, Wording
from bot.games.model.story import Story
from engine.cards import Seat, digest
from engine.game import Ending, Outcome
from engine.opponents import Level
from engine.round import Result

_ACE = 14
_WELL_BEHIND = 0.45
_SHORT_OF_CARDS = (Ending.TOO_FEW_CARDS, Ending.OUT_OF_CARDS)


class AchievementScope(Enum):
    """Where an achievement is earned."""

    PEOPLE = auto()
    BOT = auto()  # in a full-length game of Tactics, with every choice made by hand
    DAILY = auto()


class Performance(NamedTuple):
    """One player's part in a finished game."""

    story: Story
    seat: Seat
    streak: int = 0  # wins in a row, this game included
    scope: AchievementScope = AchievementScope.PEOPLE
    mode: str = "classic"  # its key
    level: Level | None = None  # the bot's
    moved: bool = True  # or else only the clock moved for them, as it can in a stored game
    rounds_on_auto: frozenset[int] = frozenset()  # in which the bot chose for them
    resignation_is_a_win: bool = True

    @property
    def won(self) -> bool:
        """Return whether this player won. The opponent's resignation counts only if `resignation_is_a_win`."""
        if self.story.outcome and self.resignation_is_a_win:
            return self.story.outcome.winner == self.seat
        return self.story.victor == self.seat

    @property
    def comeback(self) -> float | None:
        """Return the lowest chance from which this player won, or None unless they won after being well behind."""
        lowest = min(self.story.chances_of(self.seat))
        if self.won and lowest < _WELL_BEHIND:
            return lowest
        return None

    @property
    def ending(self) -> Ending | None:
        return self.story.outcome.ending if self.story.outcome else None


class StatsNote(NamedTuple):
    """A line that a feature adds to a player's `/stats`, with their streaks if it has its own achievement scope."""

    line: LazyText
    scope: AchievementScope | None = None
    streaks: tuple[int, int] = (0, 0)  # the current one and the best


class Achievement(NamedTuple):
    """Something to be earned once, and the conditions that a performance must meet to earn it."""

    key: str  # stored, so it never changes
    emoji: str
    name: str
    description: str
    share: float  # of games in which a player does this, from `simulate --achievements` or scripts/rarity.py
    deed: Callable[[Performance], bool] = lambda me: True
    scope: AchievementScope = AchievementScope.PEOPLE
    streak: int = 0  # the wins, or in the daily deal the days, that it takes in a row
    mode: str | None = None  # its key. None is any

    @property
    def is_in_classic(self) -> bool:
        """Return whether a game of Classic between two people can earn this."""
        return self.scope is AchievementScope.PEOPLE and self.mode is None

    def met_by(self, me: Performance) -> bool:
        """Return whether this performance earns the achievement. A player who never moved earns none."""
        is_right_kind_of_game = me.scope is self.scope and self.mode in (None, me.mode)
        return me.moved and is_right_kind_of_game and me.streak >= self.streak and self.deed(me)


def _won_war_with_kept_ace(me: Performance) -> bool:
    """Return whether the player ever kept an ace back by their own choice, and won the war that it fought in."""
    for played, kept in zip(me.story.rounds, me.story.kept, strict=True):
        card = kept[me.seat]
        chose_ace = card is not None and card.rank == _ACE and played.number not in me.rounds_on_auto
        if chose_ace and played.wars and played.wars[0].winner == me.seat:
            return True
    return False


def _won_tied_war(me: Performance) -> bool:
    wars = (war for played in me.story.rounds for war in played.wars)
    return any(len(war.battles) > 1 and war.winner == me.seat for war in wars)


ACHIEVEMENTS = (
    Achievement(
        "first_win",
        "🎖️",
        translatable("First Victory"),
        translatable("Win a game against a person."),
        0.499,
        lambda me: me.won,
    ),
    Achievement(
        "overtime",
        "🔁",
        translatable("Overtime"),
        translatable("Win a war that was tied."),
        0.157,
        _won_tied_war,
    ),
    Achievement(
        "two_fronts",
        "🗡️",
        translatable("Two Fronts"),
        translatable("Win two wars in one round."),
        0.243,
        lambda me: any(played.wars_won(me.seat) >= 2 for played in me.story.rounds),
    ),
    Achievement(
        "bloodbath",
        "💀",
        translatable("Bloodbath"),
        translatable("Take a table on which 24 cards or more fall."),
        0.04,
        lambda me: any(played.winner == me.seat and len(played.casualties) >= 24 for played in me.story.rounds),
    ),
    Achievement(
        "blitz",
        "⚡",
        translatable("Blitz"),
        translatable("Leave your opponent short of cards within 7 rounds."),
        0.014,
        lambda me: me.won and me.ending in _SHORT_OF_CARDS and len(me.story.rounds) <= 7,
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
        lambda me: any(len(played.wars) == 3 and played.result is Result.WON for played in me.story.rounds),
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
        mode="tactics",
    ),
    Achievement(
        "ambush",
        "🏹",
        translatable("Ambush"),
        translatable("Keep an ace back yourself, and win the war that it fights."),
        0.791,
        _won_war_with_kept_ace,
        mode="tactics",
    ),
    Achievement(
        "beat_recruit",
        "🪖",
        translatable("Basic Training"),
        translatable("Beat the Recruit in a full game, without Auto."),
        0.78,
        lambda me: me.won and me.level is Level.RECRUIT,
        AchievementScope.BOT,
    ),
    Achievement(
        "beat_captain",
        "🎗️",
        translatable("Field Promotion"),
        translatable("Beat the Captain in a full game, without Auto."),
        0.491,
        lambda me: me.won and me.level is Level.CAPTAIN,
        AchievementScope.BOT,
    ),
    Achievement(
        "beat_general",
        "⭐",
        translatable("High Command"),
        translatable("Beat the General in a full game, without Auto."),
        0.26,
        lambda me: me.won and me.level is Level.GENERAL,
        AchievementScope.BOT,
    ),
    Achievement(
        "three_days",
        "☀️",
        translatable("On Duty"),
        translatable("Reach a daily streak of three days."),
        0.922,
        scope=AchievementScope.DAILY,
        streak=3,
    ),
    Achievement(
        "fortnight",
        "⛺",
        translatable("Campaigner"),
        translatable("Reach a daily streak of 14 days."),
        0.588,
        scope=AchievementScope.DAILY,
        streak=14,
    ),
    Achievement(
        "thirty_days",
        "🗿",
        translatable("Old Guard"),
        translatable("Reach a daily streak of 30 days."),
        0.306,
        scope=AchievementScope.DAILY,
        streak=30,
    ),
)

# A career that was counted with another list is counted again, so that a new achievement reaches old games.
CATALOGUE = digest(" ".join(achievement.key for achievement in ACHIEVEMENTS))[:8]


def newly_earned(me: Performance, already: Collection[str]) -> tuple[str, ...]:
    """Return the keys of the achievements that this performance earns, apart from those `already` held."""
    return tuple(
        achievement.key for achievement in ACHIEVEMENTS if achievement.key not in already and achievement.met_by(me)
    )


def achievement_line(words: Wording, achievement: Achievement) -> str:
    """Return an achievement as one line: its emoji, name, rarity and description."""
    name = words.say(achievement.name)
    description = words.say(achievement.description)
    return f"{achievement.emoji} **{name}** ({_rarity(words, achievement.share)}) {description}"


def _rarity(words: Wording, share: float) -> str:
    """Return the word for how rare an achievement is, given the share of games that earn it."""
    if share >= 0.1:
        return words.say("common")
    if share >= 0.025:
        return words.say("uncommon")
    if share >= 0.005:
        return words.say("rare")
    return words.say("legendary")
