"""A game's last board."""

from bot.display import daily, rounds
from bot.display.card_by_card import card_by_card
from bot.display.endings import explanation, verdict
from bot.display.highlights import chart
from bot.display.post import Button, Colour, Embed, Picture, Post, Style, bold, join_lines, join_paragraphs, quote
from bot.display.wording import MARKS, Wording
from bot.models.achievements import ACHIEVEMENTS
from bot.models.match import Status
from bot.models.views import MatchView
from engine import Ending, Result, Round
from engine.cards import SEATS

_MOST_ACHIEVEMENTS_NAMED = 3


def last_board(words: Wording, match: MatchView) -> Post:
    if match.day:
        headline, why = daily.ending(words, match)
    elif match.status is Status.VOID:
        headline = "🛑 " + words.say("The game was called off")
        why = join_lines(words.versus(match.players), words.say("It counts for nobody."))
    else:
        headline, why = verdict(words, match), explanation(words, match)
    last = _round_that_ended_it(match)
    description = join_lines(
        bold(headline),
        why,
        _rating_changes(words, match),
        _achievements(words, match),
        _last_round(words, match, last) if last else None,
    )
    if last and not words.pictures:
        description = join_paragraphs(description, card_by_card(words, last))
    title = daily.title(words, match.day) if match.day else "🏁 " + words.say("Game over")
    if last:
        title += " · " + words.say("Round {number}", number=last.number)
    colour = Colour.GREY if match.status is Status.VOID else Colour.GOLD
    embed = Embed(title, description, colour, picture=_picture(words, match, last))
    return Post(headline, (embed,), _buttons(words, match))


def details_button(words: Wording, match: MatchView) -> Button:
    return Button(words.say("Details"), "details", (match.id,))


def review_button(words: Wording, match: MatchView) -> Button:
    return Button(words.say("Review"), "review", (match.id,))


def _buttons(words: Wording, match: MatchView) -> tuple[Button, ...]:
    """Details takes Flip's place, so that one press too many starts no rematch."""
    buttons = [details_button(words, match)]
    if match.status is Status.VOID:
        return tuple(buttons)
    if match.mode.has_choices and match.rounds_played:
        buttons.append(review_button(words, match))
    if match.daily_score:
        buttons.append(Button(words.say("Share"), "share_daily", (match.id,), Style.GO))
    if not match.fixture and not match.day and not any(player.erased for player in match.players):
        buttons.append(Button(words.say("Rematch"), "rematch", (match.id,), Style.GO))
        if match.private:
            buttons.append(Button(words.say("Share"), "share", (match.id,)))
    return tuple(buttons)


def _rating_changes(words: Wording, match: MatchView) -> str | None:
    if not match.rating_changes:
        return None
    first, second = (
        f"{mark}\u00a0**{after}**\u00a0({after - before:+})"
        for mark, (before, after) in zip(MARKS, match.rating_changes, strict=True)
    )
    return words.say("Rating: {first} {second}", first=first, second=second)


def _round_that_ended_it(match: MatchView) -> Round | None:
    """None if a person ended the game."""
    if match.outcome is None or match.outcome.ending is Ending.RESIGNED:
        return None
    return match.last_round


def _picture(words: Wording, match: MatchView, last: Round | None) -> Picture | None:
    """The table crowns whoever took it, so it is shown only if that is the game's winner, or nobody."""
    if match.outcome is None:
        return None
    if last and last.winner in (None, match.outcome.winner):
        return rounds.table_picture(words, last, match.last_kept)
    return chart(words, match.story) if match.rounds_played else rounds.deal_picture(words)


def _last_round(words: Wording, match: MatchView, last: Round) -> str | None:
    """An unfinished round is told as the ending, and nobody watched the last round of an abandoned game."""
    if match.abandoned:
        return None
    if last.result is Result.UNFINISHED:
        return rounds.reserves(words, last, match.last_kept)
    headline = rounds.headline(words, last, match.players)
    return quote(join_lines(headline, rounds.account(words, last, match.players, match.last_kept)))


def _achievements(words: Wording, match: MatchView) -> str | None:
    """The rarest first. Details has them all."""
    earned = [
        f"{MARKS[seat]}\u00a0{words.say(achievement.name)}"
        for achievement in sorted(ACHIEVEMENTS, key=lambda each: each.share)
        for seat in SEATS
        if achievement.key in match.earned[seat]
    ]
    if not earned:
        return None
    if len(earned) <= _MOST_ACHIEVEMENTS_NAMED:
        return "🎖️ " + words.say("Earned: {achievements}", achievements=", ".join(earned))
    named = earned[: _MOST_ACHIEVEMENTS_NAMED - 1]  # the count takes the last one's place
    return "🎖️ " + words.plural(
        "Earned: {achievements} and {n} other",
        "Earned: {achievements} and {n} others",
        len(earned) - len(named),
        achievements=", ".join(named),
    )
