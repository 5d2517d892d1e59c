from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageStat

from bot.display.pictures import cards, draw_chart, draw_deal, draw_round, palette, prepare
from bot.display.pictures.scores import HEADER_HEIGHT
from engine import Card, Game, Result, Round, deal
from engine.cards import PACK, Deck

MOST_BYTES = 100_000
DOWN = "4C 6D JH"
HIGH, LOW = f"{DOWN} AS QH 9D", f"{DOWN} 10C 4S 8H"


def deck(text: str) -> Deck:
    return tuple(map(Card.parse, text.split()))


def play(first: str, second: str) -> Round:
    return Game.start((deck(first), deck(second))).play()[1]


def opened(png: bytes) -> Image.Image:
    """The picture, once it has met the limits that all of them must."""
    assert len(png) < MOST_BYTES
    return Image.open(BytesIO(png), formats=["PNG"]).convert("RGB")


def rounds_of(games: int) -> list[Round]:
    return [played for salt in range(games) for _, played in Game.start(deal("test", str(salt))).play_out()]


KINDS = {
    "plain": play("KS 7H 2D", "9C 5S 4H"),
    "stalemate": play("KS 3H 2D", "9C 5S 4H"),
    "one war": play(f"KS 7H 2D {HIGH}", f"KC 5S 4H {LOW}"),
    "two wars": play(f"KS 7H 2D {HIGH} {HIGH}", f"KC 7S 4H {LOW} {LOW}"),
    "split": play(f"KS 7H 2D {HIGH} {LOW}", f"KC 7S 4H {LOW} {HIGH}"),
    "three wars": play(f"KS 7H 2D {HIGH} {LOW} {HIGH}", f"KC 7S 2H {LOW} {HIGH} {LOW}"),
    "tied war": play(f"KS 7H 2D {HIGH} {HIGH}", f"KC 5S 4H {HIGH} {LOW}"),
    "left short": play("KS 7H 2D", f"KC 5S 4H {LOW}"),
    "right short": play(f"KS 7H 2D {LOW}", "KC 5S 4H"),
    "both short": play("KS 7H 2D", "KC 5S 4H"),
}


def test_every_round_of_real_games_is_a_small_png() -> None:
    prepare()
    for played in rounds_of(games=20):
        picture = opened(draw_round(played))
        assert picture.height <= picture.width * 1.1


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "three wars"])
def test_a_common_round_is_no_taller_than_wide(kind: str) -> None:
    picture = opened(draw_round(KINDS[kind]))
    assert picture.height <= picture.width


def test_the_kinds_of_round_differ_without_colour() -> None:
    greys = {opened(draw_round(played)).convert("L").tobytes() for played in KINDS.values()}
    assert len(greys) == len(KINDS)


@pytest.mark.parametrize(
    ("openings", "battles"),
    [
        (("KS 7H 2D", "KC 5S 4H"), [HIGH] * 7 + [LOW]),
        (("KS 7H 2D", "KC 7S 2H"), [HIGH, HIGH, LOW, HIGH, HIGH, LOW, HIGH, LOW]),
        (("KS 7H 2D", "KC 7S 2H"), [HIGH] * 8),
    ],
)
def test_the_largest_tables_stay_compact(openings: tuple[str, str], battles: list[str]) -> None:
    played = play(" ".join([openings[0], *[HIGH] * 8]), " ".join([openings[1], *battles]))
    assert sum(len(war.battles) for war in played.wars) == 8
    picture = opened(draw_round(played))
    assert picture.height <= picture.width * 1.45


@pytest.mark.parametrize("winner", [0, 1])
def test_the_takers_side_is_brighter_in_grey(winner: int) -> None:
    hands = "KS 7H 2D", "9C 5S 4H"
    picture = opened(draw_round(play(hands[winner], hands[1 - winner]))).convert("L")
    half = picture.width // 2
    light = [ImageStat.Stat(picture.crop((x, 0, x + half, HEADER_HEIGHT))).mean[0] for x in (0, half)]
    assert light[winner] > 1.3 * light[1 - winner]


def test_an_unfinished_round_keeps_its_face_down_cards_secret() -> None:
    one, another = (play(f"KS 7H 2D {down} AS QH 9D", f"KC 5S 4H {HIGH}") for down in (DOWN, "2S 3S 5H"))
    assert one.result is Result.UNFINISHED
    assert one.wars[0].battles[0].down != another.wars[0].battles[0].down
    assert draw_round(one) == draw_round(another)


def test_each_casualty_is_struck_where_it_lies() -> None:
    played = KINDS["split"]
    spared = played._replace(casualties=())
    pictures = {draw_round(spared._replace(casualties=(laid,))) for laid in played.casualties}
    assert len(pictures | {draw_round(spared)}) == len(played.casualties) + 1 > 1


@pytest.mark.parametrize("cut", [cards.LARGE, cards.MEDIUM, cards.SMALL, cards.TUCKED, cards.TINY])
def test_no_two_faces_are_alike(cut: cards.Cut) -> None:
    faces = {cards.face(card, cut, struck).image.tobytes() for card in PACK for struck in (False, True)}
    assert len(faces) == 2 * len(PACK)


def test_the_total_changes_only_the_count_at_the_foot() -> None:
    whole, studied = (opened(draw_round(KINDS["split"], total=total)) for total in (104, 30))
    changed = ImageChops.difference(whole, studied).getbbox()
    assert changed is not None
    assert changed[1] > whole.height * 0.8


@pytest.mark.parametrize("seat", [0, 1])
def test_a_first_flip_shows_on_its_own_side(seat: int) -> None:
    hand = deck("KS 7H 2D")
    before, after = opened(draw_deal(((), ()))), opened(draw_deal(((), hand) if seat else (hand, ())))
    changed = ImageChops.difference(before, after).getbbox()
    assert changed is not None
    assert {int(x > before.width / 2) for x in (changed[0], changed[2])} == {seat}


def test_threads_draw_the_same_pictures() -> None:
    rounds = rounds_of(games=2)
    alone = list(map(draw_round, rounds))
    cards.face.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw_round, rounds)) == alone


def test_the_palette_fits_in_a_byte() -> None:
    assert len(palette.PALETTE) <= 3 * 256


@pytest.mark.parametrize("rounds", [1, 2, 17, 60, 500])
def test_a_chart_of_any_length_is_a_small_png(rounds: int) -> None:
    chances = [0.5, *(number * 7 % 11 / 10 for number in range(rounds))]
    for turning_point in None, 1, rounds:
        picture = opened(draw_chart(chances, [number % 4 for number in range(rounds)], turning_point))
        assert picture.height <= picture.width


def test_a_chart_shows_the_chances_the_wars_and_the_turning_point() -> None:
    charts = {
        draw_chart([0.5, 0.3, 1], [1, 0], None),
        draw_chart([0.5, 0.7, 1], [1, 0], None),
        draw_chart([0.5, 0.3, 1], [0, 1], None),
        draw_chart([0.5, 0.3, 1], [1, 0], 1),
        draw_chart([0.5, 0.3, 1], [1, 0], 2),
    }
    assert len(charts) == 5


def test_a_chart_refuses_figures_that_do_not_agree() -> None:
    with pytest.raises(ValueError, match="one more chance"):
        draw_chart([0.5, 1], [0, 0], None)
    with pytest.raises(ValueError, match="not played"):
        draw_chart([0.5, 1], [0], 2)
