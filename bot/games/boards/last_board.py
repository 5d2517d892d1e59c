"""A game's last board."""

from bot.core import shared_buttons
from bot.core.post import Button, Colour, Picture, Post, Style, bold, join_lines, join_sentences
from bot.core.wording import MARKS, Wording
from bot.games import pictures
from bot.games.boards import daily, proofs, rounds
from bot.games.boards.challenges import find_game_button, play_bot_button
from bot.games.boards.endings import explanation, verdict, what_it_counts_for, why_called_off
from bot.games.boards.rounds import card_by_card
from bot.games.model.achievements import ACHIEVEMENTS
from bot.games.model.match import Status
from bot.games.model.result import Cause, Credit
from bot.games.model.terms import LEVELS
from bot.games.model.visible import MatchView
from engine.cards import SEATS, other
from engine.game import Ending
from engine.round import Result, Round


def last_board(words: Wording, match: MatchView) -> Post:
    last = _round_that_ended_it(match)
    lines = join_lines(
        rounds.decks(words, match.players, match.cards),
        _how_it_ended(words, match),
        " · ".join(filter(None, [_rating_changes(words, match), _achievements(words, match)])),
    )
    colour = Colour.GOLD if match.has_result else Colour.GREY
    cards = card_by_card(words, last) if last and not words.pictures else None
    embed = rounds.scene(words, lines, colour, last_picture(words, match), cards)
    result = None
    if last:
        tell = rounds.result if last.result is Result.UNFINISHED else rounds.numbered_result
        result = tell(words, last, match.players, match.last_kept)
    return Post(join_lines(bold(headline(words, match)), result), (embed,), _buttons(words, match))


def headline(words: Wording, match: MatchView) -> str:
    if match.origin.day:
        return daily.headline(words, match)
    if match.status is Status.VOID:
        return "🛑 " + words.say("The game was called off")
    return verdict(words, match)


def last_picture(words: Wording, match: MatchView) -> Picture | None:
    """Return how the game ended, or None for one that was called off, forfeited or voided."""
    if not match.outcome:
        return None
    if match.has_result:
        last = _round_that_ended_it(match)
        return pictures.last_picture(words, match.players, match.outcome, match.cards, last, match.last_kept)
    winner, ending = match.outcome
    if ending is not Ending.RESIGNED or winner is None or match.is_forfeit or match.result.credit is Credit.VOIDED:
        return None
    return pictures.early_resignation_picture(words, match.players, other(winner), match.cards)


def _how_it_ended(words: Wording, match: MatchView) -> str:
    if match.origin.day:
        return daily.ending(words, match)
    if match.status is Status.VOID:
        return join_sentences(why_called_off(words, match), what_it_counts_for(words, match))
    over = words.say("Game over.")
    if match.last_round and match.last_round.result is Result.UNFINISHED:  # whose own line does not number it
        over = words.say("Game over in round {number}.", number=match.last_round.number)
    return "🏁 " + join_sentences(over, explanation(words, match))


def review_button(words: Wording, match: MatchView) -> Button:
    return Button(words.say("Review"), "review", (match.id,))


def _buttons(words: Wording, match: MatchView) -> tuple[Button, ...]:
    """Details takes Flip's place, so that one press too many starts no rematch. The one next step is green."""
    buttons = [proofs.details_button(words, match.id)]
    if match.outcome and match.terms.mode.has_review and match.rounds_played:
        buttons.append(review_button(words, match))
    if match.outcome and match.place.is_private and not match.result.shared:
        buttons.append(
            Button(words.say("Share"), shared_buttons.SHARE_DAILY if match.origin.day else "share", (match.id,))
        )
    *others, next_step = _ways_on(words, match)
    return *buttons, *others, next_step._replace(style=Style.GO)


def _ways_on(words: Wording, match: MatchView) -> list[Button]:
    if day := match.origin.day:
        if match.place.is_outside_servers:
            return [play_bot_button(words)]
        return [Button(words.say("Leaderboard"), shared_buttons.OPEN_DAILY_TABLE, (day.since_epoch,))]
    if match.origin.is_in_tournament:  # the panel says where to go
        return [Button(words.say("Play"), shared_buttons.PANEL)]
    if match.result.cause is Cause.NO_SHOW:
        return [find_game_button(words, in_thread=match.place.parent_id is not None)]
    if not match.outcome or not match.origin.allows_rematch or any(player.erased for player in match.players):
        return [Button(words.say("Daily deal"), shared_buttons.DAILY)]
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
    """Return the last round, or None if a person ended the game."""
    if match.outcome is None or match.outcome.ending is Ending.RESIGNED:
        return None
    return match.last_round


def _achievements(words: Wording, match: MatchView) -> str | None:
    """Name the rarest that was earned, and count the others. Details has them all."""
    earned = [
        f"{MARKS[seat]}\u00a0{words.say(achievement.name)}"
        for achievement in sorted(ACHIEVEMENTS, key=lambda each: each.share)
        for seat in SEATS
        if achievement.key in match.result.earned[seat]
    ]
    return "🎖️ " + words.listing(earned[:1], unnamed=len(earned) - 1) if earned else None
