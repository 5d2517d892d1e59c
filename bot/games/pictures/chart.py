"""The story of a game: the chance of winning, round by round. The line leans to the seat that leads."""

from functools import partial

from PIL import Image, ImageDraw

from bot.core.people import Players
from bot.core.post import Picture, join_sentences
from bot.core.wording import Wording
from bot.games.model.story import Story
from bot.games.pictures import cards, shapes
from bot.games.pictures.canvas import HEIGHT, MIDDLE, WIDTH, Align, Box, Canvas, tinted
from bot.games.pictures.frame import Frame, picture
from bot.games.pictures.palette import SEAT_COLOURS, Colour
from engine.cards import SEATS

_FEWEST_ROUNDS = 4
_PLOT = Box(116, 56, 400, 304)
_EVEN = _PLOT.y  # the height of an even chance
_LABELS_X = 56
_ROUNDS_Y = 383
_LABEL_STEPS = 1, 2, 5, 10, 20, 50, 100
_MOST_LABELS = 7
_TAG_WIDTH = 150
_ZOOM = 2  # the line is drawn large and shrunk, to smooth it


def chart_picture(words: Wording, players: Players, story: Story) -> Picture | None:
    """Return the chart, or None for a game that is too short or too level to have a story."""
    if len(story.rounds) < _FEWEST_ROUNDS or min(story.chances) == max(story.chances):
        return None
    alt = words.say(
        "A chart of the chance of winning, round by round. For {player} it began at {first} and ended at {last}.",
        player=words.plain_name(players[0]),
        first=words.percent(story.chances[0]),
        last=words.percent(story.chances[-1]),
    )
    if story.turning_point:
        alt = join_sentences(alt, words.say("The turning point was round {number}.", number=story.turning_point))
    return picture("chart.png", words, players, partial(_draw, story=story), lambda: alt)


def _draw(frame: Frame, story: Story) -> None:
    """Draw the chart: the line of chances, a player by each half, the axes' labels, and any turning point."""
    words = frame.words
    rounds = len(story.rounds)
    points = [
        (_PLOT.left + _PLOT.width * number // rounds, _PLOT.top + round(_PLOT.height * (1 - chance)))
        for number, chance in enumerate(story.chances)
    ]
    frame.write(words.say("Chance of winning"), MIDDLE, 27, 21, Colour.PAPER, widest=500)
    frame.fill(_PLOT, Colour.PANEL)
    _draw_line(frame, points)
    for seat, y in zip(SEATS, (_EVEN - 88, _EVEN + 64), strict=True):
        frame.player(seat, _LABELS_X, y, 58)
        frame.write(frame.name(seat), _LABELS_X, y + 46, 16, Colour.PAPER, widest=104)
    for chance, y in (1, _PLOT.top + 6), (0.5, _EVEN), (1, _PLOT.top + _PLOT.height - 6):
        frame.write(words.percent(chance), _PLOT.left - 8, y, 15, Colour.QUIET, widest=84, align=Align.RIGHT)
    frame.write(words.say("Round"), _LABELS_X, _ROUNDS_Y, 17, Colour.QUIET, widest=96)
    step = next((step for step in _LABEL_STEPS if rounds <= step * _MOST_LABELS), rounds)
    for number in range(step, rounds + 1, step):
        frame.number(number, points[number][0], _ROUNDS_Y, 17, Colour.QUIET)
    if story.turning_point:
        _draw_turning_point(frame, *points[story.turning_point])


def _draw_turning_point(frame: Frame, x: int, y: int) -> None:
    """Draw a star at this point of the line, joined to a tag in the half of the chart that the line has left empty."""
    tag_y = _EVEN + 110 if y < _EVEN else _EVEN - 110
    frame.fill(Box(x - 1, min(y, tag_y), 2, abs(y - tag_y)), Colour.GOLD)
    frame.symbol(shapes.star, x, y, 34, Colour.GOLD, outlined=True)
    tag_x = min(max(x, _PLOT.left + _TAG_WIDTH // 2), WIDTH - _TAG_WIDTH // 2)
    cards.draw_tag(frame, frame.words.say("Turning point"), tag_x, tag_y, _TAG_WIDTH)


def _draw_line(canvas: Canvas, points: list[tuple[int, int]]) -> None:
    """Draw the line, and give the area between it and an even chance the colour of whoever leads."""
    area = Image.new("1", (WIDTH, HEIGHT))
    ImageDraw.Draw(area).polygon([(_PLOT.left, _EVEN), *points, (points[-1][0], _EVEN)], 1)
    leads = Canvas(ground=SEAT_COLOURS[0].deep)
    leads.fill(Box(0, _EVEN, WIDTH, HEIGHT), SEAT_COLOURS[1].deep)
    canvas.image.paste(leads.image, mask=area)
    canvas.fill(Box(_PLOT.left, _EVEN - 1, _PLOT.width, 2), Colour.QUIET)
    line = Image.new("L", (WIDTH * _ZOOM, HEIGHT * _ZOOM))
    thickness = 5 if len(points) < 40 else 3
    ImageDraw.Draw(line).line([(x * _ZOOM, y * _ZOOM) for x, y in points], 255, thickness * _ZOOM, joint="curve")
    canvas.put(tinted(line.reduce(_ZOOM), Colour.PAPER, Colour.PANEL), MIDDLE, HEIGHT // 2)
