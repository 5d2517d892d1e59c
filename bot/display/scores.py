"""A record or a rating in one line."""

from bot.display.wording import Wording
from bot.models.career import Score
from bot.models.rating import RIVALS_FOR_A_PLACE, Rating


def score_line(words: Wording, score: Score) -> str:
    return " · ".join(
        (
            count_wins(words, score.wins),
            words.plural("{n} loss", "{n} losses", score.losses),
            words.plural("{n} draw", "{n} draws", score.draws),
        )
    )


def count_wins(words: Wording, wins: int) -> str:
    return words.plural("**{n}** win", "**{n}** wins", wins)


def rating_line(words: Wording, rating: Rating) -> str:
    if rating.has_place:
        return words.say("Rating **{points}**", points=rating.points)
    return words.plural(
        "Rating **{points}**, needs {n} more opponent for a place",
        "Rating **{points}**, needs {n} more opponents for a place",
        RIVALS_FOR_A_PLACE - rating.rivals,
        points=rating.points,
    )
