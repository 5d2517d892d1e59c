"""What a board of Tactics has that one of Classic lacks: the two hands, and a button for each card."""

from functools import partial

from bot.display import pictures, rounds
from bot.display.modes import LEVELS
from bot.display.post import Button, Colour, Embed, Picture, Style, bold, join_lines
from bot.display.wording import MARKS, Wording, faces, hand, label, moment
from bot.models.views import MatchView
from engine.cards import SEATS, Seat
from engine.round import HAND

_ROW_STYLES = (Style.MAIN, Style.GO)  # Discord has no orange


def deal_embed(words: Wording, match: MatchView, headline: str, terms: str) -> Embed:
    """It has no title: the headline stands above it, and the room goes to how to play."""
    how_to_play = words.say(
        "Secretly keep one card, and flip three. If ranks match, it fights in the war. If not, it returns to your hand."
    )
    first, second = map(faces, match.hands)
    alt = words.say("The two hands: {first} against {second}.", first=first, second=second)
    picture = Picture("table.png", partial(pictures.draw_hands, match.hands), alt)
    description = how_to_play if match.fixture else join_lines(how_to_play, terms)  # its pings take up to four lines
    return Embed("", description, Colour.FELT, picture=picture)


def round_embed(words: Wording, match: MatchView) -> Embed:
    """The hands need the room, so the headline stands only above the embed, unless a tournament has that line."""
    assert match.last_round
    return rounds.round_embed(words, match.last_round, match.players, match.last_kept, with_headline=bool(match.stage))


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
    if match.level and seat == 1:
        return words.say(LEVELS[match.level])  # with an emoji, the longest would not fit beside the widest hand
    if match.day:
        return words.say("round {number} of {last}", number=match.next_round, last=match.round_limit)
    if match.flipped == seat:
        return "✓ " + words.say("has chosen")  # an emoji would not fit beside the widest hand
    if match.timed_out[seat]:
        return "⏰ " + words.say("timed out")
    if match.auto[seat]:
        return "🤖 " + words.say("on Auto")
    return words.say("green row") if seat else words.say("blue row")


def _prompt(words: Wording, match: MatchView) -> str:
    awaited = match.to_move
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
    if match.private:  # it has no clock, and Discord's "Only you can see this" takes the line
        return None
    if not match.on_turn_clock:
        return words.say("Or I'll play it out {when}.", when=when)
    return words.say("Or I'll choose {when}.", when=when)
