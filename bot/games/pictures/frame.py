"""A picture with people in it, and the sides and bands that all of a game's pictures share."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from bot.core.names import told_apart
from bot.core.people import Person
from bot.core.portraits import MOST_COLOURS, Portraits
from bot.core.post import Picture
from bot.core.wording import Wording
from bot.games.pictures import shapes
from bot.games.pictures.canvas import MIDDLE, WIDTH, Align, Box, Canvas, Tile, rounded_mask
from bot.games.pictures.lettering import Captions
from bot.games.pictures.palette import FACE_PLACES, SEAT_COLOURS, Colour
from engine.cards import SEATS, Seat

UNDER_HEADER = 71  # where the table begins
UNDER_BANNER = 133  # where it begins once the game is over
FOOT = 351  # where it ends
OUTWARD = Align.LEFT, Align.RIGHT  # by seat, for text that begins at that seat's edge

_LONGEST_NAME = 16


class Frame(Canvas):
    """A canvas that can draw people. `who` is a person's place in `people`, which in a game is their seat."""

    def __init__(self, words: Wording, people: Sequence[Person], portraits: Portraits) -> None:
        super().__init__()
        self.words = Captions(*words)
        self._people = tuple(people)
        self._portraits = [portraits(person.avatar) if person.avatar else None for person in people]

    def name(self, who: int, longest: int = _LONGEST_NAME) -> str:
        """Return somebody's name as the picture's font can set it, in at most `longest` characters."""
        return _names(self.words, self._people, longest)[who]

    def face(self, who: int, x: int, y: int, size: int, ring: Colour | None = None) -> None:
        """Draw somebody's avatar in a ring, or their initial on their colour."""
        colours = SEAT_COLOURS[who % 2]
        inside = size - 2 * (1 + size // 28)
        self.symbol(shapes.circle, x, y, size, ring or colours.bright, outlined=True)
        if portrait := self._portraits[who]:
            # Each person has their own share of the palette's free places.
            share = min(len(FACE_PLACES) // len(self._people), MOST_COLOURS)
            places = FACE_PLACES[who * share : (who + 1) * share]
            indexes, palette = portrait.face(inside, places)
            self.palette[3 * places.start : 3 * places.stop] = palette
            self.put(Tile(indexes, rounded_mask(inside, inside, inside // 2)), x, y)
        else:
            name = self.name(who)
            initial = next((letter for letter in name if letter.isalnum()), name[0])
            self.symbol(shapes.circle, x, y, inside, colours.deep)
            self.write(initial.upper(), x, y, inside * 4 // 9, Colour.PAPER, widest=inside * 2 // 3)

    def player(self, seat: Seat, x: int, y: int, size: int) -> None:
        """Draw a player's face, with the shape that marks them in the text."""
        self.face(seat, x, y, size)
        reach = size * 3 // 8
        mark_x = x + reach if seat == 0 else x - reach
        self.symbol(
            shapes.SEAT_SHAPES[seat], mark_x, y + reach, 8 + size // 6, SEAT_COLOURS[seat].bright, outlined=True
        )

    def halves(self, top: int, lit: Seat | None = None, bottom: int = FOOT) -> None:
        """Give each seat its half of the table, and light up the winner's."""
        for seat in SEATS:
            colours = SEAT_COLOURS[seat]
            half = Box(seat * MIDDLE, top, MIDDLE, bottom - top)
            if seat == lit:
                self.rays(half, (half.x, bottom - 60), colours.lit, colours.ray)
            else:
                self.fill(half, colours.dim)


def picture(
    name: str, words: Wording, people: Sequence[Person], draw: Callable[[Frame], None], describe: Callable[[], str]
) -> Picture:
    """Return a picture that is drawn and described only if it is to be sent."""

    def png(portraits: Portraits) -> bytes:
        frame = Frame(words, people, portraits)
        draw(frame)
        return frame.png()

    return Picture(name, png, describe)


def side(seat: Seat, x: int) -> int:
    """Return the x that is this far from that seat's edge of the picture: the left for seat 0, the right for seat 1."""
    return WIDTH - x if seat else x


@lru_cache(maxsize=256)
def _names(words: Captions, people: tuple[Person, ...], longest: int) -> list[str]:
    """Return these people's names in letters that the font has, shortened, and if there are two, told apart."""
    drawable = tuple(map(words.drawable, people))
    if len(drawable) == len(SEATS):
        drawable = told_apart((drawable[0], drawable[1]), longest)
    return [words.short_name(person, longest) for person in drawable]
