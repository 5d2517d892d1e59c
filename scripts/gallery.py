"""Write every kind of picture to a folder, to be judged by eye: `python scripts/gallery.py FOLDER`.

Each case is written as it is sent. Two contact sheets show them all as a phone does, in colour and in grey.
"""

import argparse
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import count
from math import ceil
from pathlib import Path

from PIL import Image

from bot.cli.demo.avatars import drawn_avatars
from bot.core.languages import ENGLISH
from bot.core.people import Avatar, Person
from bot.core.portraits import Portrait
from bot.core.post import Picture
from bot.core.wording import Wording
from bot.features.tournaments.bracket_picture import Bout, bracket_picture
from bot.games import pictures
from bot.games.model.modes import CLASSIC
from bot.games.model.play import NOTHING_KEPT, Clash, Position
from bot.games.model.story import Story
from bot.games.pictures import Step
from engine import Card, Game, Round, deal
from engine.cards import PACK, Deck
from engine.game import Ending, Outcome

NAMES = "North South West Ngọc Σοφία Дмитрий Maximiliane-von-Hohenzollern Al Bo Cy Dee Eve Flo Gus Hal Ida"
PEOPLE = [Person(number, name, "", Avatar(number, "a")) for number, name in enumerate(NAMES.split())]
PLAYERS = PEOPLE[0], PEOPLE[1]
PHONE_WIDTH = 270
PHONE_HEIGHT = 203
BORDER = 12
COLUMNS = 5
DARK = "#313338"
# The two openings, how each battle goes (0 or 1 for its winner, = for a tie), and the cards left after them.
ROUNDS = {
    "plain": ("KS 7H 2D", "9C 5S 4H", "", (46, 40)),
    "stalemate": ("KS 3H 2D", "9C 5S 4H", "", (20, 61)),
    "one-war": ("10S 9H 3C", "AD 10D 5H", "1", (43, 43)),
    "two-wars": ("7S 9H 3C", "9D 7D 5H", "00", (30, 20)),
    "split": ("7S 9H 3C", "9D 7D 5H", "01", (30, 20)),
    "three-wars": ("7S 9H 3C", "3H 7D 9C", "101", (12, 30)),
    "one-tie": ("7S 9H 3C", "AD 7D 5H", "=1", (9, 22)),
    "tied-war": ("7S 9H 3C", "AD 7D 5H", "==0", (9, 22)),
    "split-with-a-tie": ("7S 9H 3C", "9D 7D 5H", "=01", (30, 20)),
    "largest": ("7S 9H 3C", "3H 7D 9C", "==0=1==0", (1, 1)),
    "out-of-cards": ("10S 9H 3C", "AD 10D 5H", "0", (20, 0)),
    "too-few-cards": ("KS 7H 2D", "9C 5S 4H", "", (30, 2)),
    "knockout": ("7S 9H 3C", "AD 7D 5H", "", (36, 4)),
    "knockout-drawn": ("7S 9H 3C", "9D 7D 5H", "0=", (2, 2)),
    "knockout-third-war": ("7S 9H 3C", "3H 7D 9C", "00", (1, 19)),
}
FACE_UP = {"0": ("AS QH 9D", "10C 4S 8H"), "1": ("3D JC 6H", "KD 10S 7C"), "=": ("KH 2C 10D", "QS 8D 5C")}


def parse(names: str) -> Deck:
    """Parse cards that are written like `KS 7H 2D`."""
    return tuple(map(Card.parse, names.split()))


def staged(
    first: str, second: str, battles: str, left: tuple[int, int], limit: int | None = None
) -> tuple[Game, Round]:
    """Play a round that goes as told, and return the game after it and the round.

    `first` and `second` are the seats' opening cards. `battles` has a character for each battle: the winning seat, or
    = for a tie. `left` is how many more cards each deck holds.
    """
    decks = []
    for seat, opening in enumerate((first, second)):
        deck = parse(opening)
        for number, end in enumerate(battles):
            face_down = PACK[7 * number + seat :: 5][:3]  # any three, as long as they vary
            deck += face_down + parse(FACE_UP[end][seat])
        decks.append(deck + parse("2H") * left[seat])
    return Game.start((decks[0], decks[1]), limit).play()


def story(salt: str) -> Story:
    """Play a whole game of Classic on the deal that the salt gives, and return its story."""
    start = Game.start(deal("gallery", salt))
    games, rounds = zip(*start.play_out(), strict=True)
    chances = tuple(map(CLASSIC.chance, (start, *games)))
    return Story(rounds, chances, games[-1].outcome, (NOTHING_KEPT,) * len(rounds))


def cases(words: Wording) -> Iterator[tuple[str, Picture | None]]:
    """Yield every picture of the gallery, after its name."""
    yield from _rounds(words)
    yield from _choices(words)
    for salt in "01":
        yield f"chart-{salt}", pictures.chart_picture(words, PLAYERS, story(salt))
    yield from _tournaments(words)


def _rounds(words: Wording) -> Iterator[tuple[str, Picture | None]]:
    """Yield the named pictures of flips, rounds and endings."""
    yield "deal", pictures.flip_picture(words, PLAYERS, (52, 52))
    yield "one-flipped", pictures.flip_picture(words, PLAYERS, (100, 4), (parse("QH 10S 4D"), ()), [1])
    for name in "one-war", "two-wars", "three-wars":
        yield f"{name}-suspense", pictures.suspense_picture(words, PLAYERS, Clash.of(staged(*ROUNDS[name])[1]))
    for name, script in ROUNDS.items():
        game, played = staged(*script, limit=1)
        assert game.outcome
        yield name, pictures.round_picture(words, PLAYERS, played)
        yield f"{name}-last", pictures.last_picture(words, (PEOPLE[6], PEOPLE[2]), game.outcome, game.cards, played)
    for name, end in ("plain", "0"), ("one-war", "1"), ("three-wars", "1"):
        first, second = (parse(cards)[0] for cards in FACE_UP[end])
        yield f"{name}-kept", pictures.round_picture(words, PLAYERS, staged(*ROUNDS[name])[1], (first, second))
    yield "resigned-early", pictures.early_resignation_picture(words, PLAYERS, 1, (52, 52))
    yield "resigned", pictures.last_picture(words, PLAYERS, Outcome(1, Ending.RESIGNED), (30, 41), None)


def _choices(words: Wording) -> Iterator[tuple[str, Picture | None]]:
    """Yield the named pictures of choices in Tactics."""
    hands = parse("AS 9H 6D 5C"), parse("5H KC QD 9S")
    positions = {
        "choice": Position(hands, (52, 52)),
        "choice-known": Position(hands, (31, 44), known_choice=1),
        "choice-of-three": Position((parse("10S 2H 2D"), hands[1]), (3, 40)),
        "choice-all-alike": Position((hands[0], hands[0]), (40, 17)),
    }
    for name, position in positions.items():
        yield name, pictures.choice_picture(words, PLAYERS, position)
    yield "choice-reviewed", pictures.choice_picture(words, PLAYERS, positions["choice"], marks=(1, 0))


def _tournaments(words: Wording) -> Iterator[tuple[str, Picture | None]]:
    """Yield the named pictures of podiums and brackets."""

    def step(place: int, people: list[Person], points: int) -> Step:
        return Step(place, people, lambda words: words.plural("{n} point", "{n} points", points))

    steps = [step(1, [PEOPLE[0]], 14), step(2, [PEOPLE[1]], 10), step(3, [PEOPLE[2]], 6)]
    yield "podium", pictures.podium_picture(words, steps)
    yield "podium-shared", pictures.podium_picture(words, [step(1, PEOPLE[:2], 12), step(3, PEOPLE[2:9], 7)])
    for entrants in 4, 8, 16:
        yield (
            f"bracket-{entrants}",
            bracket_picture(words, bracket(PEOPLE[:entrants], entrants), PEOPLE[entrants - 1]),
        )
    yield "bracket-under-way", bracket_picture(words, bracket(PEOPLE, 10), None)


def bracket(entrants: Sequence[Person], games_played: int) -> list[list[Bout]]:
    """Return a bracket in which the lower of each pair has won, as far as it has been played."""
    field: list[Person | None] = [*entrants]
    numbers = count()
    stages: list[list[Bout]] = []
    while len(field) > 1:
        stage = []
        for pair in zip(field[::2], field[1::2], strict=True):
            winner = pair[1] if next(numbers) < games_played else None
            stage.append(Bout(pair, winner))
        stages.append(stage)
        field = [bout.winner for bout in stage]
    return stages


def contact_sheet(pngs: list[bytes]) -> Image.Image:
    """Lay the pictures out in a grid on a dark ground, each at the size that a phone shows."""
    width = PHONE_WIDTH + BORDER
    height = PHONE_HEIGHT + BORDER
    sheet = Image.new("RGB", (COLUMNS * width + BORDER, ceil(len(pngs) / COLUMNS) * height + BORDER), DARK)
    for number, png in enumerate(pngs):
        picture = Image.open(BytesIO(png)).convert("RGB")
        picture.thumbnail((PHONE_WIDTH, PHONE_HEIGHT), Image.Resampling.LANCZOS)
        row, column = divmod(number, COLUMNS)
        sheet.paste(picture, (BORDER + column * width, BORDER + row * height))
    return sheet


def main() -> None:
    """Write each picture and the two contact sheets to the folder, and print each picture's size and description."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--locale", default=ENGLISH)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    portraits = {Avatar(number, "a"): Portrait(png) for number, png in enumerate(drawn_avatars())}
    pngs = []
    for name, picture in cases(Wording(options.locale)):
        if picture:
            png = picture.draw(portraits.get)
            pngs.append(png)
            (options.folder / f"{name}.png").write_bytes(png)
            print(f"{name:20} {len(png) / 1000:5.1f} kB  {picture.describe()}")
    sheet = contact_sheet(pngs)
    sheet.save(options.folder / "sheet.png")
    sheet.convert("L").save(options.folder / "sheet-grey.png")


if __name__ == "__main__":
    main()
