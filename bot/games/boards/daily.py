"""The words on a board of the daily deal. None of them shows a card."""

from bot.core.post import join_sentences
from bot.core.wording import Wording, moment
from bot.games.model.day import Day
from bot.games.model.visible import MatchView
from engine.daily import DailyScore

STAR = "⭐"


def title(words: Wording, day: Day) -> str:
    return "📅 " + words.say("Daily deal #{number}", number=day.number)


def headline(words: Wording, match: MatchView) -> str:
    """Return the last headline of an attempt: its stars and score, or that the deal closed before it was finished."""
    if not match.daily_score:
        return "🏳️ " + words.say("The deal has closed")
    return stars_and_score(words, match.result.daily_stars, match.daily_score)


def ending(words: Wording, match: MatchView) -> str:
    """Say which deal it was, what it did for the streak, and when the next one comes."""
    day = match.origin.day
    assert day
    midnight = day.ends_at(match.place.settings.timezone)
    if match.clock.since >= midnight:
        next_deal = words.say("A new deal is ready: `/daily`.")
    else:
        next_deal = words.say("The next deal: {when}.", when=moment(midnight))
    if not match.daily_score:
        return f"{title(words, day)} · " + join_sentences(words.say("An unfinished attempt has no score."), next_deal)
    return " · ".join([title(words, day), streak(words, match.result.daily_streak), next_deal])


def stars_and_score(words: Wording, stars: int, scored: DailyScore) -> str:
    return join_sentences(STAR * stars, score(words, scored))


def score(words: Wording, scored: DailyScore) -> str:
    """Say how an attempt ended: in a knockout, or so many cards ahead or behind."""
    if scored.is_knocked_out:
        return words.say("Knocked out in round {number}", number=scored.knockout_round)
    if scored.knockout_round:
        return words.say("Knockout win in round {number}", number=scored.knockout_round)
    if scored.points == 0:
        return words.say("Even on cards")
    if scored.points > 0:
        return words.plural("{n} card ahead", "{n} cards ahead", scored.points)
    return words.plural("{n} card behind", "{n} cards behind", -scored.points)


def streak(words: Wording, days: int) -> str:
    return "🔥 " + words.plural("Streak: {n} day", "Streak: {n} days", days)
