"""Write every kind of picture to a folder, to be judged by eye: `python scripts/gallery.py FOLDER`.

Each case is written as it is sent, and as a phone shows it: on the dark theme, on the light, and in grey.
"""

import argparse
import json
import random
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from PIL import Image

from bot.display.pictures import draw_chart, draw_deal, draw_hands, draw_round
from engine import Card, Game, Round, deal
from engine.cards import SEATS, Deck, Decks

PHONE_WIDTH = 270
BORDER = 12
DARK, LIGHT = "#313338", "#ffffff"
CASES = Path(__file__).parent.parent / "tests" / "fixtures" / "cases.jsonl"
FIXTURES = {
    "plain": "the higher total takes six",
    "stalemate": "equal totals are a stalemate",
    "one-war": "one war with one set of casualties",
    "two-wars": "both wars won takes the table",
    "three-wars": "two wars of three take the table",
    "split": "the worked round",
    "tied-war": "a tied war goes on",
    "split-with-a-tie": "a split with a tied war",
    "knockout": "too few cards for a war",
    "knockout-drawn": "both short by the same: a draw",
    "knockout-third-war": "two wars won, too few cards for the third",
}


def parse(names: list[str]) -> Deck:
    return tuple(map(Card.parse, names))


def first_round(decks: Decks) -> Round:
    return Game.start(decks).play()[1]


def staged(openings: tuple[str, str], battles: str, left: tuple[int, int] = (1, 1)) -> Round:
    """A round whose battles go as told (0 or 1 for the winner, = for a tie), with so many cards left after them."""
    ups = {"0": ("AS QH 9D", "10C 4S 8H"), "1": ("3D JC 6H", "KD 10S 7C"), "=": ("KH 2C 10D", "QS 8D 5C")}
    decks = []
    for seat in SEATS:
        names = openings[seat].split()
        for end in battles:
            names += ["4C", "10D", "JH", *ups[end][seat].split()]
        decks.append(parse(names + ["2H"] * left[seat]))
    return first_round((decks[0], decks[1]))


def wandering_chart(rounds: int) -> bytes:
    chance = random.Random(rounds)
    chances = [0.5]
    for _ in range(rounds - 1):
        chances.append(min(0.97, max(0.03, chances[-1] + chance.gauss(0, 0.6 / rounds**0.5))))
    chances.append(float(chances[-1] > 0.5))
    wars = chance.choices(range(4), weights=(50, 40, 8, 2), k=rounds)
    swing = max(range(1, rounds + 1), key=lambda number: abs(chances[number] - chances[number - 1]))
    return draw_chart(chances, wars, swing)


def pictures() -> Iterator[tuple[str, bytes]]:
    yield "deal", draw_deal(((), ()))
    yield "deal-one-flipped", draw_deal((deal("gallery", "0")[0][:3], ()))
    north, south = deal("gallery", "0")
    yield "hands", draw_hands((north[:4], south[:4]))
    yield "reserves-at-war", draw_round(staged(("10S 9H 3C", "AD 10D 5H"), "1"), with_reserves=True)
    cases = {case["name"]: case for case in map(json.loads, CASES.read_text("utf-8").splitlines())}
    for name, fixture in FIXTURES.items():
        first, second = map(parse, cases[fixture]["decks"])
        yield name, draw_round(first_round((first, second)))
    yield "two-ties", draw_round(staged(("10S 9H 3C", "AD 10D 5H"), "==0"))
    yield "knockout-after-a-tie", draw_round(staged(("7S 9H 3C", "AD 7D 5H"), "=", left=(20, 4)))
    yield "knockout-after-three-battles", draw_round(staged(("7S 9H 3C", "9D 7D 5H"), "=0=", left=(2, 9)))
    yield "knockout-both-short", draw_round(staged(("7S 9H 3C", "9D 7D 5H"), "", left=(0, 4)))
    yield "largest-two-wars", draw_round(staged(("7S 9H 3C", "9D 7D 5H"), "==0=1"))
    yield "largest-one-war", draw_round(staged(("7S 9H 3C", "AD 7D 5H"), "=======1"))
    yield "largest-three-wars", draw_round(staged(("7S 9H 3C", "3H 7D 9C"), "==0=1==0"))
    yield "largest-knockout", draw_round(staged(("7S 9H 3C", "3H 7D 9C"), "========"))
    for rounds in 1, 17, 30, 60, 500:
        yield f"chart-{rounds}", wandering_chart(rounds)


def on_a_phone(png: bytes) -> Image.Image:
    picture = Image.open(BytesIO(png)).convert("RGB")
    height = round(picture.height * PHONE_WIDTH / picture.width)
    small = picture.resize((PHONE_WIDTH, height), Image.Resampling.LANCZOS)
    pane_width, pane_height = PHONE_WIDTH + 2 * BORDER, height + 2 * BORDER
    panes = (DARK, small), (LIGHT, small), ("#333333", small.convert("L"))
    sheet = Image.new("RGB", (len(panes) * pane_width, pane_height))
    for place, (background, shown) in enumerate(panes):
        left = place * pane_width
        sheet.paste(background, (left, 0, left + pane_width, pane_height))
        sheet.paste(shown, (left + BORDER, BORDER))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, png in pictures():
        (folder / f"{name}.png").write_bytes(png)
        on_a_phone(png).save(folder / f"{name}.phone.png")
        print(f"{name:24} {len(png) / 1000:5.1f} kB")


if __name__ == "__main__":
    main()
