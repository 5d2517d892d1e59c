"""What a board of Tactics has that one of Classic lacks: the two hands, and a button for each card."""

from functools import partial

from bot.display import pictures, rounds
from bot.display.post import Button, Colour, Embed, Picture, Style, bold, join_lines
from bot.display.wording import MARKS, Wording, faces, hand, label, moment
from bot.models.views import MatchView
from engine.cards import SEATS, Seat
from engine.round import HAND

_ROW_STYLES = (Style.MAIN, Style.GO)  # Discord has no orange


def deal_embed(words: Wording, match: MatchView, headline: str, terms: str) -> Embed:
    how_to_play = words.say(
        "Each of you keeps one card back, in secret, and flips the other three. In a war it fights face up. With no"
        " war it returns."
    )
    first, second = map(faces, match.hands)
    alt = words.say("The two hands: {first} against {second}.", first=first, second=second)
    picture = Picture("table.png", partial(pictures.draw_hands, match.hands), alt)
    return Embed("🃏 " + headline, join_lines(how_to_play, terms), Colour.FELT, picture=picture)


def round_embed(words: Wording, match: MatchView) -> Embed:
    """The hands need the room, so the headline stands only above the embed."""
    assert match.last_round
    return rounds.round_embed(words, match.last_round, match.players, match.last_kept, with_headline=False)


def situation(words: Wording, match: MatchView) -> str:
    """The hands, in the order of their rows, then what to do and what the clock will."""
    rows = [f"{MARKS[seat]} {hand(match.hands[seat])} {_state(words, match, seat)}" for seat in SEATS]
    return join_lines(*rows, _prompt(words, match), _deadline(words, match))


def buttons(words: Wording, match: MatchView) -> list[Button]:
    """They look the same before and after a choice, so they give none away."""
    turn, rows = (match.id, match.next_round), []
    for seat in SEATS:
        style, is_the_bots = _ROW_STYLES[seat], match.practice and seat == 1
        if len(match.hands[seat]) == HAND:
            rows.append(Button(words.say("Flip"), "flip_row", (*turn, seat), style, is_the_bots, row=seat))
        else:
            for place, card in enumerate(match.hands[seat]):
                rows.append(Button(label(card), "hold", (*turn, seat, place), style, is_the_bots, row=seat))
    return rows


def _state(words: Wording, match: MatchView, seat: Seat) -> str:
    if match.practice and seat == 1:
        return "🤖"
    if match.flipped == seat:
        return "✅ " + words.say("has chosen")
    if match.timed_out[seat]:
        return "⏰ " + words.say("timed out")
    if match.auto[seat]:
        return "🤖 " + words.say("on Auto")
    return words.say("second row") if seat else words.say("top row")


def _prompt(words: Wording, match: MatchView) -> str:
    awaited = [seat for seat in SEATS if not match.auto[seat] and match.flipped != seat]
    if not awaited:
        return words.say("Tap a card in your row to take over.")
    marks = "".join(MARKS[seat] for seat in awaited)
    if all(len(match.hands[seat]) == HAND for seat in awaited):
        return bold(words.say("{players} No card to spare: press Flip.", players=marks))
    return bold(words.say("{players} Tap a card to keep it back.", players=marks))


def _deadline(words: Wording, match: MatchView) -> str | None:
    if match.wait_ends is None:
        return words.say("The game is playing itself.")
    when = moment(match.wait_ends)
    if match.day:
        return words.say("The Captain keeps its highest card.")
    if match.private:
        return words.say("There is no clock.")
    if not match.on_turn_clock:
        return words.say("I'll play it out {when}.", when=when)
    return words.say("Or I'll choose {when}.", when=when)
