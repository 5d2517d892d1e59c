"""A game's last board."""

from bot.core.post import Button, Colour, Embed, Picture, Post, Style, join_lines, join_paragraphs, quote
from bot.core.wording import MARKS, Wording
from bot.games import pictures
from bot.games.achievements import ACHIEVEMENTS
from bot.games.boards import daily, proofs, rounds
from bot.games.boards.card_by_card import card_by_card
from bot.games.boards.challenges import find_game_button, play_bot_button
from bot.games.boards.endings import explanation, verdict, what_it_counts_for, why_called_off
from bot.games.match import Status
from bot.games.result import Cause
from bot.games.terms import LEVELS
from bot.games.visible import MatchView
from engine.cards import SEATS
from engine.game import Ending
from engine.round import Result, Round

_MOST_ACHIEVEMENTS_NAMED = 3


def last_board(words: Wording, match: MatchView) -> Post:
    if match.origin.day:
        headline, why = daily.ending(words, match)
    elif match.status is Status.VOID:
        headline = "🛑 " + words.say("The game was called off")
        why = join_lines(why_called_off(words, match), what_it_counts_for(words, match))
    else:
        headline, why = verdict(words, match), explanation(words, match)
    last = _round_that_ended_it(match)
    description = join_lines(
        why,
        _last_round(words, match, last) if last else None,
        rounds.decks(words, match.players, match.cards, last),
        _rating_changes(words, match),
        _achievements(words, match),
    )
    if last and not words.pictures:
        description = join_paragraphs(description, card_by_card(words, last))
    title = daily.title(words, match.origin.day) if match.origin.day else "🏁 " + words.say("Game over")
    if last:
        title += " · " + rounds.title(words, last)
    colour = Colour.GOLD if match.has_result else Colour.GREY
    embed = Embed(title, description, colour, picture=_picture(words, match))
    return Post(headline, (embed,), _buttons(words, match))


def review_button(words: Wording, match: MatchView) -> Button:
    return Button(words.say("Review"), "review", (match.id,))


def _buttons(words: Wording, match: MatchView) -> tuple[Button, ...]:
    """Details takes Flip's place, so that one press too many starts no rematch. The one next step is green."""
    buttons = [proofs.details_button(words, match.id)]
    if match.outcome and match.terms.mode.has_review and match.rounds_played:
        buttons.append(review_button(words, match))
    if match.outcome and match.place.is_private and not match.result.shared:
        buttons.append(Button(words.say("Share"), "share_daily" if match.origin.day else "share", (match.id,)))
    *others, next_step = _ways_on(words, match)
    return *buttons, *others, next_step._replace(style=Style.GO)


def _ways_on(words: Wording, match: MatchView) -> list[Button]:
    if match.origin.day:
        return [play_bot_button(words)]
    if match.origin.is_in_tournament:  # the panel says where to go
        return [Button(words.say("Play"), "panel")]
    if match.result.cause is Cause.NO_SHOW:
        return [find_game_button(words, in_thread=match.place.parent_id is not None)]
    if not match.outcome or not match.origin.allows_rematch or any(player.erased for player in match.players):
        return [Button(words.say("Daily deal"), "daily")]
    rematch = Button(words.say("Rematch"), "rematch", (match.id,))
    if not match.step_up:
        return [rematch]
    name = words.say(LEVELS[match.step_up.level] if match.step_up.level else match.step_up.mode.name)
    return [rematch, Button(words.say("Next: {name}", name=name), "step_up", (match.id,))]


def _rating_changes(words: Wording, match: MatchView) -> str | None:
    if not match.result.rating_changes:
        return None
    first, second = (
        f"{mark}\u00a0**{after}**\u00a0({after - before:+})"
        for mark, (before, after) in zip(MARKS, match.result.rating_changes, strict=True)
    )
    return words.say("Rating: {first} {second}", first=first, second=second)


def _round_that_ended_it(match: MatchView) -> Round | None:
    """None if a person ended the game."""
    if match.outcome is None or match.outcome.ending is Ending.RESIGNED:
        return None
    return match.last_round


def _picture(words: Wording, match: MatchView) -> Picture | None:
    if not match.outcome or not match.has_result:
        return None
    winner, ending = match.outcome
    return pictures.result_picture(words, winner, match.cards, ending, _round_that_ended_it(match))


def _last_round(words: Wording, match: MatchView, last: Round) -> str | None:
    """An unfinished round is told as the ending."""
    if last.result is Result.UNFINISHED:
        return None if match.has_result and not match.origin.day else rounds.shortage(words, last, match.players)
    return quote(rounds.account(words, last, match.players, match.last_kept))


def _achievements(words: Wording, match: MatchView) -> str | None:
    """The rarest first. Details has them all."""
    earned = [
        f"{MARKS[seat]}\u00a0{words.say(achievement.name)}"
        for achievement in sorted(ACHIEVEMENTS, key=lambda each: each.share)
        for seat in SEATS
        if achievement.key in match.result.earned[seat]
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
