"""The parts of a board that are Classic's own: the Flip button, and who has flipped what."""

from bot.display import rounds
from bot.display.post import Button, Colour, Embed, Style, bold, join_lines
from bot.display.rounds import short_name
from bot.display.wording import MARKS, Wording, hand, moment
from bot.models.terms import Unranked
from bot.models.views import MatchView
from engine.cards import SEATS, Seat


def deal_embed(words: Wording, match: MatchView, headline: str, terms: str) -> Embed:
    first, second = (short_name(words, match.players, seat) for seat in SEATS)
    # A tournament's pings name both players, and the daily limit takes two lines.
    has_room = not match.fixture and match.unranked is not Unranked.DAILY_LIMIT
    versus = bold(words.say("{first} against {second}", first=first, second=second)) if has_room else None
    description = join_lines(versus, words.say("Both flip three cards a round."), terms)
    left, right = (match.flipped_cards if match.flipped == seat else () for seat in SEATS)
    return Embed("🃏 " + headline, description, Colour.FELT, picture=rounds.deal_picture(words, (left, right)))


def round_embed(words: Wording, match: MatchView) -> Embed:
    assert match.last_round
    has_room = not match.outside_servers  # where Resign may take a second row, and the headline is above anyway
    return rounds.round_embed(words, match.last_round, match.players, match.last_kept, with_headline=has_room)


def situation(words: Wording, match: MatchView) -> str:
    return join_lines(*_since_then(words, match), _wait(words, match))


def buttons(words: Wording, match: MatchView) -> list[Button]:
    return [Button(words.say("Flip"), "flip", (match.id, match.next_round), Style.MAIN, row=0)]


def _since_then(words: Wording, match: MatchView) -> list[str]:
    """Who has flipped and who is on Auto. With neither to tell, the next round's number keeps the line."""
    if all(match.timed_out):
        return ["⏰ " + words.say("Both timed out and are on Auto."), words.say("Press **Flip** to take over.")]
    people: tuple[Seat, ...] = (0,) if match.practice else SEATS
    rows = [_on_auto(words, match, seat) for seat in people if match.auto[seat]]
    if match.flipped is not None:
        named_above = match.auto[match.flipped]
        player = MARKS[match.flipped] if named_above else short_name(words, match.players, match.flipped)
        rows.append(words.say("{player} flips {cards}", player=player, cards=hand(match.flipped_cards)))
    return rows or [words.say("Next: round {number}", number=match.next_round)]


def _on_auto(words: Wording, match: MatchView, seat: Seat) -> str:
    player = short_name(words, match.players, seat)
    if match.timed_out[seat]:
        return "⏰ " + words.say("{player} is on Auto, as their time ran out.", player=player)
    return "🤖 " + words.say("{player} is on Auto.", player=player)


def _wait(words: Wording, match: MatchView) -> str:
    """Who is awaited, and what the clock will do when."""
    if match.wait_ends is None:
        return words.say("The game is playing itself.")
    if match.awaited is None:
        awaited = words.say("Waiting for both to flip")
    else:
        awaited = words.say("Waiting for {player}", player=short_name(words, match.players, match.awaited))
    when = moment(match.wait_ends)
    if match.private:
        deadline = words.say("There is no clock.")
    elif not match.on_turn_clock:
        deadline = words.say("I'll play it out {when}.", when=when)
    elif match.awaited is None:
        deadline = words.say("I'll flip for both {when}.", when=when)
    else:
        deadline = words.say("I'll flip for them {when}.", when=when)
    return join_lines(bold(awaited), deadline)
