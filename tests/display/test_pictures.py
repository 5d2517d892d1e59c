from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import chain, product

import pytest
from PIL import Image, ImageChops, ImageStat

from bot.display.pictures import cards, draw_chart, draw_deal, draw_hands, draw_round, palette, prepare
from bot.display.pictures.canvas import MARGIN
from bot.display.pictures.header import HEADER_HEIGHT
from engine import Card, Game, Result, Round, deal
from engine.cards import PACK, Deck

SIZE = 540, 360
MOST_BYTES = 40_000
DOWN = "4C 6D JH"
HIGH, LOW = f"{DOWN} AS QH 9D", f"{DOWN} 10C 4S 8H"


def deck(text: str) -> Deck:
    return tuple(map(Card.parse, text.split()))


def play(first: str, second: str) -> Round:
    return Game.start((deck(first), deck(second))).play()[1]


def opened(png: bytes) -> Image.Image:
    """The picture, once it has met the limits that all of them must."""
    assert len(png) < MOST_BYTES
    picture = Image.open(BytesIO(png), formats=["PNG"])
    assert picture.size == SIZE
    return picture.convert("RGB")


def light_of_each_side(played: Round, top: int, bottom: int) -> list[float]:
    grey = opened(draw_round(played)).convert("L")
    half = grey.width // 2
    return [ImageStat.Stat(grey.crop((left, top, left + half, bottom))).mean[0] for left in (0, half)]


def changed_box(one: Round, another: Round) -> tuple[int, int, int, int] | None:
    return ImageChops.difference(opened(draw_round(one)), opened(draw_round(another))).getbbox()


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
    "two ties": play(f"KS 7H 2D {HIGH} {HIGH} {HIGH}", f"KC 5S 4H {HIGH} {HIGH} {LOW}"),
    "short after three battles": play(f"KS 7H 2D {HIGH} {HIGH} {HIGH}", f"KC 7S 4H {HIGH} {LOW} {HIGH} {LOW}"),
    "left short": play("KS 7H 2D", f"KC 5S 4H {LOW}"),
    "right short": play(f"KS 7H 2D {LOW}", "KC 5S 4H"),
    "both short": play("KS 7H 2D", "KC 5S 4H"),
}


def test_real_games_make_small_pictures_of_one_size() -> None:
    prepare()
    pngs = [draw_round(played) for played in rounds_of(games=20)]
    assert {opened(png).size for png in pngs} == {SIZE}
    assert sum(map(len, pngs)) / len(pngs) < 25_000


def test_the_kinds_of_round_differ_without_colour() -> None:
    greys = {opened(draw_round(played)).convert("L").tobytes() for played in KINDS.values()}
    assert len(greys) == len(KINDS)


@pytest.mark.parametrize("opening", ["KC 5S 4H", "KC 7S 4H", "KC 7S 2H"])
def test_every_run_of_battles_fits_inside_the_margin(opening: str) -> None:
    for ends in chain.from_iterable(product([HIGH, LOW], repeat=battles) for battles in range(6)):
        played = play(" ".join(["KS 7H 2D", *[HIGH] * 8]), " ".join([opening, *ends]))
        picture = opened(draw_round(played))
        assert len(picture.crop((0, picture.height - MARGIN, *SIZE)).getcolors()) == 1


def test_a_summed_up_war_shows_its_deciding_battle_and_counts_its_ties() -> None:
    def war(tie: str, ties: int, last: str) -> Round:
        played = play(" ".join(["KS 7H 2D", *[tie] * ties, HIGH]), " ".join(["KC 5S 4H", *[tie] * ties, last]))
        return played._replace(casualties=(), taken=((), ()))

    assert changed_box(war(HIGH, 2, LOW), war(LOW, 2, LOW))
    assert not changed_box(war(HIGH, 3, LOW), war(LOW, 3, LOW))
    assert changed_box(war(HIGH, 3, LOW), war(HIGH, 4, LOW))
    assert changed_box(war(HIGH, 3, LOW), war(HIGH, 3, f"{DOWN} 10C 4S 8S"))


@pytest.mark.parametrize("winner", [0, 1])
@pytest.mark.parametrize(
    "decks",
    [("KS 7H 2D", "9C 5S 4H"), (f"KS 7H 2D {HIGH}", f"KC 5S 4H {LOW}"), (f"KS 7H 2D {LOW}", "KC 5S 4H 2C")],
    ids=["plain", "war", "knockout"],
)
def test_the_winners_banner_and_total_are_brighter_in_grey(decks: tuple[str, str], winner: int) -> None:
    played = play(decks[winner], decks[1 - winner])
    for top, bottom in (0, HEADER_HEIGHT), (300, 350):
        light = light_of_each_side(played, top, bottom)
        assert light[winner] > 1.3 * light[1 - winner]


def test_equal_shortness_crowns_nobody() -> None:
    left, right = light_of_each_side(KINDS["both short"], 0, HEADER_HEIGHT)
    assert left == pytest.approx(right, rel=0.05)


def test_a_knockout_shows_how_many_cards_were_missing() -> None:
    pictures = {draw_round(play(f"KS 7H 2D {HIGH}", "KC 5S 4H" + " 2C" * held)) for held in range(6)}
    assert len(pictures) == 6


def test_an_unfinished_round_keeps_its_face_down_cards_secret() -> None:
    one, another = (play(f"KS 7H 2D {down} AS QH 9D", f"KC 5S 4H {HIGH}") for down in (DOWN, "2S 3S 5H"))
    assert one.result is Result.UNFINISHED
    assert one.wars[0].battles[0].down != another.wars[0].battles[0].down
    assert draw_round(one) == draw_round(another)


@pytest.mark.parametrize("kind", ["one war", "two wars", "tied war", "three wars", "two ties"])
def test_each_card_on_show_can_be_marked_as_a_casualty(kind: str) -> None:
    played = KINDS[kind]
    battles = [battle for war in played.wars for battle in war.battles]
    hands = [*played.opening]
    for battle in battles:
        hands += battle.up
        if len(battles) < 3:
            hands += battle.down
    on_show = list(chain.from_iterable(hands))
    pictures = {draw_round(played._replace(casualties=(laid,))) for laid in on_show}
    assert len(pictures) == len(on_show)


def test_a_casualty_keeps_its_rank_as_it_was() -> None:
    for card in PACK:
        spared, fallen = (cards.face(card, cards.MEDIUM, falls).image for falls in (False, True))
        upper_half = 0, 0, spared.width, spared.height // 2
        assert spared.crop(upper_half).tobytes() == fallen.crop(upper_half).tobytes()


@pytest.mark.parametrize("cut", [cards.MEDIUM, cards.MEDIUM_TUCKED, cards.SMALL, cards.SMALL_TUCKED, cards.FLAT])
def test_no_two_faces_are_alike(cut: cards.Cut) -> None:
    faces = {cards.face(card, cut, falls).image.tobytes() for card in PACK for falls in (False, True)}
    assert len(faces) == 2 * len(PACK)


def test_the_skull_counts_this_rounds_casualties_and_not_the_games() -> None:
    played = KINDS["split"]
    assert not changed_box(played, played._replace(cards=(40, 30)))
    _, top, _, _ = changed_box(played, played._replace(casualties=played.casualties[3:]))
    assert top < HEADER_HEIGHT


@pytest.mark.parametrize("seat", [0, 1])
def test_a_first_flip_shows_on_its_own_side(seat: int) -> None:
    hand = deck("KS 7H 2D")
    before, after = opened(draw_deal(((), ()))), opened(draw_deal(((), hand) if seat else (hand, ())))
    changed = ImageChops.difference(before, after).getbbox()
    assert changed is not None
    assert {int(x > before.width / 2) for x in (changed[0], changed[2])} == {seat}


@pytest.mark.parametrize("seat", [0, 1])
def test_each_hand_is_drawn_in_the_order_of_its_row_of_buttons(seat: int) -> None:
    hands = deck("AS 9H 6D 2C"), deck("KC QD 9S 5H")
    before, right_so_far = opened(draw_hands(hands)), 0
    for place in range(4):
        hand = (*hands[seat][:place], Card.parse("10D"), *hands[seat][place + 1 :])
        after = opened(draw_hands((hands[0], hand) if seat else (hand, hands[1])))
        left, top, right, bottom = ImageChops.difference(before, after).getbbox()
        assert {int(y > before.height / 2) for y in (top, bottom)} == {seat}
        assert right_so_far < left < right < before.width - MARGIN
        right_so_far = right


@pytest.mark.parametrize("kind", ["plain", "one war", "two wars", "tied war", "three wars", "left short"])
def test_reserves_are_marked_on_both_sides_of_one_battle_if_they_fought(kind: str) -> None:
    played = KINDS[kind]
    marked = ImageChops.difference(opened(draw_round(played)), opened(draw_round(played, True))).getbbox()
    if kind in ("plain", "left short"):
        assert marked is None
    else:
        left, top, right, bottom = marked
        assert left < SIZE[0] / 2 < right
        assert bottom - top <= cards.MEDIUM.height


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
        png = draw_chart(chances, [number % 4 for number in range(rounds)], turning_point)
        assert opened(png).size == SIZE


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
