"""The post. Its text says it all, so it needs nothing but Send Messages. It pings nobody, and shows no card."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from bot.core.paging import MEDALS
from bot.core.people import Person
from bot.core.post import Colour, Embed, Post, bold, join_lines, join_paragraphs
from bot.core.wording import Wording
from bot.features.daily import views
from bot.features.daily.model import DailyResult, News
from bot.games.boards.daily import STAR, score, title
from bot.games.pictures import Step, people_on, podium_picture

# Of those who share a place or a number of stars. So many names of this length fit one message.
_MOST_NAMED = 6
_LONGEST_NAME = 20


def daily_post(words: Wording, news: News) -> Post:
    invitation = words.say("{deal} is ready.", deal=bold(title(words, news.day)))
    content = join_paragraphs(join_lines(invitation, _finished(words, news.results)), _day_before(words, news))
    embeds = []
    if words.pictures and (steps := _podium(news)):
        embeds.append(Embed("", "", Colour.GOLD, picture=podium_picture(words, steps)))
    return Post(content, tuple(embeds), (views.play_button(words),), is_for_everybody=True)


def people_drawn(news: News) -> list[Person]:
    return people_on(_podium(news))


def refused(words: Wording) -> str:
    return "⚠️ " + words.say(
        "Discord refused my last daily post. Give me **Send Messages** in that channel, or pick another."
    )


def _finished(words: Wording, results: Sequence[DailyResult]) -> str:
    """Name those who have played the post's own deal, by their stars. Their scores would be spoilers."""
    rows = []
    for stars in 3, 2, 1:
        if people := [each.player for each in results if each.stars == stars]:
            rows.append(f"{STAR * stars} {_names(words, people)}")
    return join_lines(*rows)


def _day_before(words: Wording, news: News) -> str:
    number = news.day.before.number
    streak = None
    if news.streak:
        streak = "🔥 " + words.plural("This server's streak: {n} day", "This server's streak: {n} days", news.streak)
    if news.is_first and not news.results_before:
        return words.say("Welcome! Everybody gets the same cards, and one attempt to earn up to three stars.")
    if not news.results_before:
        return join_lines(words.say("Nobody here finished #{number}.", number=number), streak)
    players = len(news.results_before)
    return join_lines(
        words.plural("{n} person here played #{number}.", "{n} people here played #{number}.", players, number=number),
        *(f"{MEDALS[step.place]} {bold(_names(words, step.people))} · {step.score(words)}" for step in _podium(news)),
        views.target(words, news.par_before) if news.par_before else None,
        streak,
    )


def _podium(news: News) -> list[Step]:
    placed = [each for each in news.results_before if each.place in MEDALS]
    return [
        Step(place, [each.player for each in sharing], partial(score, scored=scored))
        for (place, scored), sharing in groupby(placed, key=lambda each: (each.place, each.score))
    ]


def _names(words: Wording, people: Sequence[Person]) -> str:
    named = [words.name(person, _LONGEST_NAME) for person in people[:_MOST_NAMED]]
    return words.listing(named, unnamed=len(people) - len(named))
