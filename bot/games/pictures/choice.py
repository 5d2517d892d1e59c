"""The choice at hand in Tactics: two open hands, with the ranks that could start a war joined in gold."""

from functools import partial

from bot.core.people import Players
from bot.core.post import Picture
from bot.core.wording import Wording, faces
from bot.games.model.play import Position
from bot.games.pictures import alt_text, cards, shapes
from bot.games.pictures.bands import draw_header
from bot.games.pictures.canvas import MIDDLE, Align, Box
from bot.games.pictures.frame import UNDER_HEADER, Frame, picture, side
from bot.games.pictures.palette import SEAT_COLOURS, Colour
from bot.games.pictures.table import FILE_NAME
from engine.cards import SEATS, Deck, Seat
from engine.round import HAND

_CARD = 62, 88
_CARDS_Y = 188
_TOTALS_Y = 253
_CAPTION_Y = 281
_WARNING_Y = 308
_FOOT = 326
_KEY_Y = 364

Tags = dict[tuple[Seat, int], tuple[str, Colour]]  # by seat and place


def choice_picture(
    words: Wording, players: Players, position: Position, *, marks: tuple[int, int] | None = None, own_seat: Seat = 0
) -> Picture:
    """Return the picture of a choice. In Review, `marks` is the place that `own_seat` kept, and the best place."""
    draw = partial(_draw, position=position, marks=marks, own_seat=own_seat)
    describe = partial(_describe, words, players, position, _tags(words, position, marks, own_seat))
    return picture(FILE_NAME, words, players, draw, describe)


def _tags(words: Wording, position: Position, marks: tuple[int, int] | None, own_seat: Seat) -> Tags:
    """Return the labels to put on cards: the one that the bot is sure to keep, and in Review, the kept and the best."""
    tags: Tags = {}
    if position.known_choice is not None:
        tags[1, position.known_choice] = words.say("will keep"), Colour.ORANGE
    if marks:
        kept, best = marks
        tags[own_seat, kept] = words.say("kept"), Colour.GREY
        tags[own_seat, best] = words.say("best"), Colour.GOLD
    return tags


def _totals(hand: Deck) -> dict[int, int]:
    """Return what the other three cards make, by the place of the card kept.

    A hand of only three has one total, which goes under its middle card.
    """
    total = sum(card.rank for card in hand)
    if len(hand) == HAND:
        return {1: total}
    return {place: total - card.rank for place, card in enumerate(hand)}


def _describe(words: Wording, players: Players, position: Position, tags: Tags) -> str:
    """Return the alt text of a choice: both hands with their totals, the possible wars, any tags, and the decks."""
    names = alt_text.names_of(words, players)
    parts = []
    for name, hand in zip(names, position.hands, strict=True):
        totals = ", ".join(map(str, _totals(hand).values()))
        parts.append(f"{name} {faces(hand)} ({words.say('total of the other three')}: {totals})")
    if ranks := position.shared_ranks:
        parts.append(words.say("Ranks that could start a war: {ranks}", ranks=", ".join(map(words.ranks, ranks))))
    for (seat, place), (tag, _) in tags.items():
        parts.append(f"{names[seat]}, {tag}: {faces([position.hands[seat][place]])}")
    parts.append(words.say("In a war, the kept card fights"))
    if warning := position.warning(words, names):
        parts.append(warning)
    return alt_text.sentences([*parts, alt_text.of_decks(words, players, position.decks)])


def _draw(frame: Frame, position: Position, marks: tuple[int, int] | None, own_seat: Seat) -> None:
    """Draw a choice: the players, both hands and their matches, any tags or warning, and the key at the foot."""
    words = frame.words
    draw_header(frame, position.decks)
    frame.halves(UNDER_HEADER, bottom=_FOOT)
    _draw_joins(frame, position)
    for seat in SEATS:
        _draw_hand(frame, position, seat)
    for (seat, place), (tag, colour) in _tags(words, position, marks, own_seat).items():
        widest = 76
        if marks and seat == own_seat:  # Review's two tags may be neighbours
            widest = _CARD[0] + 2
        cards.draw_tag(frame, tag, _card_x(position, seat, place), _CARDS_Y + 38, widest, colour)
    frame.write(words.say("total of the other three"), MIDDLE, _CAPTION_Y, 14, Colour.QUIET, widest=500)
    if warning := position.warning(words, (frame.name(0), frame.name(1))):
        frame.fill(Box.around(MIDDLE, _WARNING_Y + 3, 2 * MIDDLE, 30), Colour.RED)
        frame.write(warning, MIDDLE, _WARNING_Y + 2, 17, Colour.PAPER, widest=520)
    _draw_key(frame)


def _card_x(position: Position, seat: Seat, place: int) -> int:
    """Return the x of a card's centre. Each hand reads from left to right, as its buttons do."""
    width = _CARD[0] + 1
    return side(seat, MIDDLE // 2 - 2) + (2 * place + 1 - len(position.hands[seat])) * width // 2


def _draw_joins(frame: Frame, position: Position) -> None:
    """Draw a gold bracket over the cards of each rank that both hands have, with the narrowest lowest."""
    spans = []
    for rank in position.shared_ranks:
        spans.append([_card_x(position, seat, place) for seat in SEATS for place in position.places_of(seat, rank)])
    if not spans:
        frame.write(frame.words.say("No rank matches, so no war"), MIDDLE, 108, 17, Colour.QUIET, widest=500)
        return
    cards_top = _CARDS_Y - _CARD[1] // 2
    pitch = min(30, 64 // len(spans))
    for level, ends in enumerate(sorted(spans, key=lambda ends: ends[-1] - ends[0]), 1):
        y = cards_top + 4 - level * pitch
        frame.fill(Box(ends[0] - 2, y - 2, ends[-1] - ends[0] + 4, 4), Colour.GOLD)
        for x in ends:
            frame.fill(Box(x - 2, y, 4, cards_top - y + 2), Colour.GOLD)
    for level in range(1, len(spans) + 1):
        _draw_war_badge(frame, MIDDLE, cards_top + 4 - level * pitch)


def _draw_hand(frame: Frame, position: Position, seat: Seat) -> None:
    """Draw a seat's hand, and under each card the total if it is kept.

    A card that could start a war is gold. One that is sure to be kept is grey, and has the only total.
    """
    hand = position.hands[seat]
    sure_to_keep = position.known_choice if seat == 1 else None
    could_meet = {place for rank in position.shared_ranks for place in position.places_of(seat, rank)}
    for place, card in enumerate(hand):
        if place == sure_to_keep:
            paper = Colour.GREY
        elif place in could_meet:
            paper = Colour.GOLD
        else:
            paper = Colour.PAPER
        frame.put(cards.face(card, _CARD, paper), _card_x(position, seat, place), _CARDS_Y)
    for place, total in _totals(hand).items():
        if sure_to_keep is None or place == sure_to_keep:
            frame.number(total, _card_x(position, seat, place), _TOTALS_Y, 21, SEAT_COLOURS[seat].bright)


def _draw_key(frame: Frame) -> None:
    """Draw the rule: the kept card becomes the first of the three that fight."""
    for x, colour in (40, Colour.PAPER), (132, Colour.GOLD), (176, Colour.LINE), (220, Colour.LINE):
        frame.panel(Box.around(x, _KEY_Y, 40, 54), colour, 6)
    for x in 40, 132:
        frame.write("?", x, _KEY_Y - 4, 22, Colour.INK)
    cards.draw_tag(frame, frame.words.say("kept"), 40, _KEY_Y + 26, 72)
    frame.symbol(shapes.arrow, 85, _KEY_Y, 24, Colour.GREY)
    _draw_war_badge(frame, 112, _KEY_Y - 21)
    lines = (
        (frame.words.say("Keep one card back."), Colour.PAPER),
        (frame.words.say("In a war, it fights."), Colour.GOLD),
    )
    for (text, ink), y in zip(lines, (_KEY_Y - 15, _KEY_Y + 16), strict=True):
        frame.write(text, 262, y, 20, ink, widest=268, align=Align.LEFT)


def _draw_war_badge(frame: Frame, x: int, y: int) -> None:
    frame.symbol(shapes.circle, x, y, 28, Colour.GOLD, outlined=True)
    frame.symbol(shapes.swords, x, y, 18, Colour.INK)
