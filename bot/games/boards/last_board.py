"""The board of a game that is over: how it ended, and the buttons that lead on from it."""

from bot.core import shared_buttons
from bot.core.post import Button, Colour, Picture, Post, Style, bold, join_lines, join_sentences
from bot.core.wording import MARKS, Wording
from bot.games import pictures
from bot.games.boards import daily, proofs, rounds
from bot.games.boards.challenges import find_game_button, play_bot_button
from bot.games.boards.endings import explanation, verdict, what_it_counts_for, why_called_off
from bot.games.model.achievements import ACHIEVEMENTS
from bot.games.model.match import Status
from bot.games.model.result import Cause, Credit
from bot.games.model.terms import LEVELS
from bot.games.model.visible import MatchView
from engine.cards import SEATS, other
from engine.game import Ending
from engine.round import Result, Round


def last_board(words: Wording, match: MatchView) -> Post:
    """Return the board of a match that is finished or was called off."""
    last_round = _round_that_ended_it(match)
    lines = join_lines(
        rounds.decks(words, match.players, match.cards),
        _how_it_ended(words, match),
        " · ".join(filter(None, [_rating_changes(words, match), _achievements(words, match)])),
    )
    colour = Colour.GOLD if match.has_result else Colour.GREY
    cards = None
    if last_round and not words.pictures:
        cards = rounds.card_by_card(words, last_round)
    embed = rounds.scene(words, lines, colour, last_picture(words, match), cards)

    if not last_round:
        result = None
    elif last_round.result is Result.UNFINISHED:
        result = rounds.result(words, last_round, match.players, match.last_kept)
    else:
        result = rounds.numbered_result(words, last_round, match.players, match.last_kept)
    return Post(join_lines(bold(headline(words, match)), result), (embed,), _buttons(words, match))


def headline(words: Wording, match: MatchView) -> str:
    """Return the headline of a match that is over: a daily score, that it was called off, or the verdict."""
    if match.origin.day:
        return daily.headline(words, match)
    if match.status is Status.VOID:
        return "🛑 " + words.say("The game was called off")
    return verdict(words, match)


def last_picture(words: Wording, match: MatchView) -> Picture | None:
    """Return the picture of how a game ended, or None for one that was called off, forfeited or voided."""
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
    """Return the line of a last board that says why the game ended and what it counts for."""
    if match.origin.day:
        return daily.ending(words, match)
    if match.status is Status.VOID:
        return join_sentences(why_called_off(words, match), what_it_counts_for(words, match))
    over = words.say("Game over.")
    if match.last_round and match.last_round.result is Result.UNFINISHED:  # its own line gives no number
        over = words.say("Game over in round {number}.", number=match.last_round.number)
    return "🏁 " + join_sentences(over, explanation(words, match))


def review_button(words: Wording, match: MatchView) -> Button:
    return Button(words.say("Review"), "review", (match.id,))


def _buttons(words: Wording, match: MatchView) -> tuple[Button, ...]:
    """Return a last board's buttons, with the one suggested next step last and in green.

    Details takes Flip's place, so that one press too many starts no rematch.
    """
    buttons = [proofs.details_button(words, match.id)]
    if match.outcome and match.terms.mode.has_review and match.rounds_played:
        buttons.append(review_button(words, match))
    if match.outcome and match.place.is_private and not match.result.shared:
        action = shared_buttons.SHARE_DAILY if match.origin.day else "share"
        buttons.append(Button(words.say("Share"), action, (match.id,)))
    *others, next_step = _next_step_buttons(words, match)
    return *buttons, *others, next_step._replace(style=Style.GO)


def _next_step_buttons(words: Wording, match: MatchView) -> list[Button]:
    """Return the buttons for what to do after this game. There is at least one, and the last is the one suggested."""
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
    level = match.step_up.level
    name = LEVELS[level] if level else match.step_up.mode.name
    return [rematch, Button(words.say("Next: {name}", name=words.say(name)), "step_up", (match.id,))]


def _rating_changes(words: Wording, match: MatchView) -> str | None:
    """Say what each player's rating has become and by how much it moved, or return None for an unrated game."""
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
    """Name the rarest achievement that the game earned, and count the others. Details lists them all."""
    earned = [
        f"{MARKS[seat]}\u00a0{words.say(achievement.name)}"
        for achievement in sorted(ACHIEVEMENTS, key=lambda achievement: achievement.share)
        for seat in SEATS
        if achievement.key in match.result.earned[seat]
    ]
    if not earned:
        return None
    rarest, *others = earned
    if not others:
        return "🎖️ " + rarest
    return "🎖️ " + words.plural("{name} and {n} more", "{name} and {n} more", len(others), name=rarest)
