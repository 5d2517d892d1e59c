"""The pictures, by their pixels and their alt text."""

import random
from gettext import NullTranslations
from io import BytesIO
from itertools import chain, product

import pytest
from PIL import Image, ImageChops, ImageStat

from bot.core import wording
from bot.core.people import Avatar, Person
from bot.core.portraits import Portrait, no_portraits
from bot.core.post import length
from bot.core.wording import Wording
from bot.features.tournaments.bracket_picture import Bout, bracket_picture
from bot.games import pictures
from bot.games.model.play import NOTHING_KEPT, Clash, Position
from bot.games.model.story import Story
from bot.games.pictures import canvas, cards, lettering, palette
from bot.games.pictures.lettering import Font
from engine import Game, deal
from engine.cards import PACK
from engine.game import Ending, Outcome
from scripts import gallery
from tests.support.avatars import photograph, plain_picture

WORDS = Wording("en-US")
PLAYERS = Person(1, "Ann"), Person(2, "Bob")
SIZE = 540, 405
MOST_BYTES = 45_000
LONGEST_ALT = 1024
DOWN = "4C 6D JH"
HIGH = f"{DOWN} AS QH 9D"
LOW = f"{DOWN} 10C 4S 8H"
KINDS = {
    "plain": ("KS 7H 2D", "9C 5S 4H"),
    "stalemate": ("KS 3H 2D", "9C 5S 4H"),
    "one war": (f"KS 7H 2D {HIGH}", f"KC 5S 4H {LOW}"),
    "two wars": (f"KS 7H 2D {HIGH} {HIGH}", f"KC 7S 4H {LOW} {LOW}"),
    "split": (f"KS 7H 2D {HIGH} {LOW}", f"KC 7S 4H {LOW} {HIGH}"),
    "three wars": (f"KS 7H 2D {HIGH} {LOW} {HIGH}", f"KC 7S 2H {LOW} {HIGH} {LOW}"),
    "tied war": (f"KS 7H 2D {HIGH} {HIGH}", f"KC 5S 4H {HIGH} {LOW}"),
    "knockout": (f"KS 7H 2D {LOW}", "KC 5S 4H 2C"),
    "both short": ("KS 7H 2D", "KC 5S 4H"),
}
HANDS = gallery.parse("AS 9H 6D 2C"), gallery.parse("KC QD 9S 5H")


def play(first, second):
    """Play a game of one round from these decks, and return the finished game and that round."""
    return Game.start((gallery.parse(first), gallery.parse(second)), 1).play()


def round_of(first, second, kept=NOTHING_KEPT):
    return pictures.round_picture(WORDS, PLAYERS, play(first, second)[1], kept)


def ending_of(first, second, kept=NOTHING_KEPT):
    game, played = play(first, second)
    return pictures.last_picture(WORDS, PLAYERS, game.outcome, game.cards, played, kept)


def choice_of(hands=HANDS, decks=(30, 30), known=None, **options):
    return pictures.choice_picture(WORDS, PLAYERS, Position(hands, decks, known), **options)


def opened(picture, portraits=no_portraits):
    """Draw the picture, check the limits that all pictures must meet, and return the image."""
    png = picture.draw(portraits)
    Image.open(BytesIO(png)).verify()
    image = Image.open(BytesIO(png), formats=["PNG"]).convert("RGB")
    assert image.size == SIZE
    assert len(png) < MOST_BYTES
    assert 0 < length(picture.describe()) <= LONGEST_ALT
    return image


def changed_box(one, another):
    return ImageChops.difference(opened(one), opened(another)).getbbox()


def story(chances, outcome=None):
    rounds = len(chances) - 1
    return Story((play(*KINDS["plain"])[1],) * rounds, tuple(chances), outcome, (NOTHING_KEPT,) * rounds)


def translate(monkeypatch, change):
    class Texts(NullTranslations):
        def gettext(self, message):
            return change(message)

        def ngettext(self, one, many, n):
            return change(super().ngettext(one, many, n))

    monkeypatch.setattr(wording, "_texts", lambda locale: Texts() if locale == "xx" else NullTranslations())
    return Wording("xx")


@pytest.fixture(autouse=True)
def nothing_overflows(monkeypatch):
    """Check in every test that the ink of each tile lands on its canvas, since Pillow crops in silence."""
    put = canvas.Canvas.put

    def checked(self, tile, x, y):
        width, height = tile.image.size
        left, top, right, bottom = (tile.mask and tile.mask.getbbox()) or (0, 0, width, height)
        assert 0 <= x - width // 2 + left < x - width // 2 + right <= self.image.width
        assert 0 <= y - height // 2 + top < y - height // 2 + bottom <= self.image.height
        put(self, tile, x, y)

    monkeypatch.setattr(canvas.Canvas, "put", checked)


@pytest.fixture
def cards_drawn(monkeypatch):
    """Return a function that draws a picture, and gives the cards that it has face up and the ranks struck out."""
    face = cards.face
    casualty = cards.casualty

    def drawn(picture):
        faces = []
        fallen = []
        monkeypatch.setattr(cards, "face", lambda card, *more: faces.append(card) or face(card, *more))
        monkeypatch.setattr(cards, "casualty", lambda rank, size: fallen.append(rank) or casualty(rank, size))
        opened(picture)
        return sorted(faces), sorted(fallen)

    return drawn


def test_every_kind_of_picture_has_the_one_size_with_photographs_too():
    portraits = {person.avatar: Portrait(photograph(person.id)) for person in gallery.PEOPLE}
    assert len({opened(picture, portraits.get).tobytes() for _, picture in gallery.cases(WORDS)}) > 40


def test_nothing_is_drawn_until_it_is_asked_for(monkeypatch):
    monkeypatch.setattr(canvas.Canvas, "__init__", lambda *args: pytest.fail("it drew"))
    for _, picture in gallery.cases(WORDS):
        assert picture.describe()


def test_a_real_war_shows_every_card_with_the_casualties_struck_out(cards_drawn):
    games = [Game.start(deal("test", str(salt))) for salt in range(8)]
    wars = [played for game in games for _, played in game.play_out() if played.wars and played.taken != ((), ())]
    assert {played.depth for played in wars} >= {9, 15}
    for played in wars:
        faces, fallen = cards_drawn(pictures.round_picture(WORDS, PLAYERS, played))
        assert faces == sorted(laid.card for laid in chain(*played.taken))
        assert fallen == sorted(laid.card.rank for laid in played.casualties)


@pytest.mark.parametrize(
    ("picture_of", "ties", "shown"),
    [(round_of, 2, 42), (round_of, 3, 18), (ending_of, 1, 30), (ending_of, 2, 18)],
)
def test_ties_fold_away_only_where_their_rows_would_not_fit(cards_drawn, picture_of, ties, shown):
    picture = picture_of(" ".join(["KS 7H 2D", *[HIGH] * ties, HIGH]), " ".join(["KC 5S 4H", *[HIGH] * ties, LOW]))
    assert sum(map(len, cards_drawn(picture))) == shown


def test_an_unfinished_round_turns_nothing_over(cards_drawn):
    faces, _ = cards_drawn(ending_of(f"KS 7H 2D {HIGH} {HIGH}", f"KC 7S 4H {LOW} 2C"))
    assert faces == sorted(gallery.parse("KS 7H 2D AS QH 9D KC 7S 4H 10C 4S 8H"))


@pytest.mark.parametrize("kind", ["one war", "two wars", "three wars"])
def test_cards_stay_in_place_from_the_suspense_to_the_result(monkeypatch, kind):
    put = canvas.Canvas.put

    def places_of_cards(picture):
        found = set()

        def note(self, tile, x, y):
            if (
                self.image.size == SIZE
                and tile.image.height > 1.3 * tile.image.width > 40
                and 100 > tile.image.height > 45
            ):
                found.add((x, y, tile.image.size))
            put(self, tile, x, y)

        monkeypatch.setattr(canvas.Canvas, "put", note)
        opened(picture)
        return found

    played = play(*KINDS[kind])[1]
    before = places_of_cards(pictures.suspense_picture(WORDS, PLAYERS, Clash.of(played)))
    assert len(before) == 2 * played.depth
    assert before == places_of_cards(round_of(*KINDS[kind]))


@pytest.mark.parametrize("opening", ["KC 5S 4H", "KC 7S 4H", "KC 7S 2H"])
@pytest.mark.parametrize("picture_of", [round_of, ending_of])
def test_every_run_of_battles_can_be_drawn(picture_of, opening):
    for ends in chain.from_iterable(product([HIGH, LOW], repeat=battles) for battles in range(6)):
        picture = picture_of(" ".join(["KS 7H 2D", *[HIGH] * 8]), " ".join([opening, *ends]), gallery.parse("AS 10C"))
        assert opened(picture).size == SIZE


@pytest.mark.parametrize("winner", [0, 1])
@pytest.mark.parametrize("kind", ["plain", "one war"])
def test_the_winners_half_is_brighter_in_grey(kind, winner):
    grey = opened(round_of(KINDS[kind][winner], KINDS[kind][1 - winner])).convert("L")
    light = [ImageStat.Stat(grey.crop((left, 74, left + 60, 100))).mean[0] for left in (0, 480)]
    assert light[winner] > 1.7 * light[1 - winner]


def test_no_two_faces_are_alike_in_grey_and_a_casualty_is_dark():
    def grey(tile):
        image = tile.image.copy()
        image.putpalette(palette.PALETTE)
        return image.convert("L")

    smallest = 31, 42
    faces = [grey(cards.face(card, smallest, palette.Colour.GREY)) for card in PACK]
    assert len({face.tobytes() for face in faces}) == len(PACK)
    darkest = min(ImageStat.Stat(face).mean[0] for face in faces)
    assert ImageStat.Stat(grey(cards.casualty(10, smallest))).mean[0] < darkest / 2


def test_the_named_colours_survive_the_palette():
    strip = Image.frombytes("RGB", (len(palette.Colour), 1), b"".join(each.to_bytes(3) for each in palette.Colour))
    assert list(palette.nearest(strip).tobytes()) == list(palette.INDEX.values())


@pytest.mark.parametrize(
    ("kind", "told"),
    [
        ("plain", "No match: 22 against 18. Ann takes 6. Decks: Ann 6, Bob 0."),
        ("stalemate", "Ann takes 3. Bob takes 3."),
        ("one war", "War of kings: 35 against 22. 3 cards fall: 4s. Ann takes 15."),
        ("split", "War of kings: 35 against 22. War of 7s: 22 against 35"),
        ("tied war", "War of kings, 1 tie: 35 against 22"),
        ("knockout", "It needs 9 cards of each. Decks: Ann 9, Bob 4."),
    ],
)
def test_the_alt_text_tells_the_round(kind, told):
    assert told in round_of(*KINDS[kind]).describe()
    assert told in ending_of(*KINDS[kind]).describe()


@pytest.mark.parametrize(
    ("picture", "told"),
    [
        (ending_of(*KINDS["knockout"]), "Ann wins the game: by knockout."),
        (ending_of(*KINDS["both short"]), "The game is a draw: both have too few cards."),
        (ending_of(*KINDS["plain"]), "Ann wins the game: Bob is out of cards."),
        (ending_of("KS 7H 2D", "9C 5S 4H 2C"), "Ann wins the game: Bob has too few cards to flip."),
        (ending_of(*KINDS["stalemate"]), "The game is a draw: equal decks at the round limit."),
        (ending_of("KS 3H 2D", "9C 5S 4H 2C"), "Bob wins the game: more cards at the round limit."),
        (
            pictures.last_picture(WORDS, PLAYERS, Outcome(1, Ending.RESIGNED), (9, 9), None),
            "Bob wins the game: Ann res",
        ),
    ],
)
def test_a_last_picture_says_who_won_and_by_what(picture, told):
    assert picture.describe().startswith(told)
    assert opened(picture).size == SIZE


@pytest.mark.parametrize("kind", KINDS)
def test_kept_cards_are_marked_where_they_are_on_show(kind):
    marked = changed_box(round_of(*KINDS[kind]), round_of(*KINDS[kind], gallery.parse("AS 10C")))
    assert bool(marked) == (kind not in ("knockout", "both short"))


@pytest.mark.parametrize("seat", [0, 1])
def test_a_first_flip_shows_on_its_own_side(seat):
    hand = gallery.parse("KS 7H 2D")
    flipped = pictures.flip_picture(WORDS, PLAYERS, (9, 9), ((), hand) if seat else (hand, ()))
    left, _, right, _ = changed_box(pictures.flip_picture(WORDS, PLAYERS, (9, 9)), flipped)
    assert {int(x > 270) for x in (left, right)} == {seat}


def test_each_player_has_their_own_face():
    players = [person._replace(avatar=Avatar(person.id, "a")) for person in PLAYERS]
    portraits = {
        players[0].avatar: Portrait(plain_picture("#00C000")),
        players[1].avatar: Portrait(plain_picture("pink")),
    }
    image = opened(pictures.round_picture(WORDS, players, play(*KINDS["plain"])[1]), portraits.get)
    assert image.getpixel((36, 34)) == (0, 192, 0)
    assert image.getpixel((504, 34)) == (255, 192, 203)
    assert image.getpixel((390, 378)) == (0, 192, 0), "beside what the winner takes"


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Nguyễn Đức", "Nguyễn Đức"),
        ("Nguye\u0302\u0303n", "Nguyễn"),
        ("Σοφία Їжак", "Σοφία Їжак"),
        ("戦士", "user_1"),
        ("Ann 🔥", "user_1"),
        ("\u3164", "user_1"),
    ],
)
def test_a_name_that_the_font_cannot_draw_gives_way_to_the_username(name, drawn):
    assert lettering.Captions("en-US").drawable(Person(1, name, "user_1")).name == drawn


@pytest.mark.parametrize("name", ["戦士", "", ".", "ß", "W" * 32, "ẪỴỘ" * 10])
def test_any_name_can_be_drawn_anywhere(monkeypatch, name):
    people = [Person(number, name) for number in range(16)]
    monkeypatch.setattr(gallery, "PEOPLE", people)
    monkeypatch.setattr(gallery, "PLAYERS", tuple(people[:2]))
    for _, picture in gallery.cases(WORDS):
        assert opened(picture)


@pytest.mark.parametrize("seat", [0, 1])
def test_a_mark_lies_on_its_card_in_the_order_of_the_buttons(seat):
    lefts = [changed_box(choice_of(), choice_of(marks=(place, place), own_seat=seat))[0] for place in range(4)]
    assert lefts == sorted(set(lefts))
    assert {int(left > 270) for left in lefts} == {seat}


def test_a_choice_gives_the_totals_and_only_the_matches_that_can_happen():
    assert "total of the other three: 17, 22, 25, 29" in choice_of().describe()
    assert "start a war: 9s." in choice_of().describe()
    assert "start a war" not in choice_of(known=2).describe()
    assert "A war knocks Bob out" in choice_of(decks=(30, 8)).describe()
    assert changed_box(choice_of(decks=(30, 8)), choice_of(decks=(30, 9)))[3] > 300


def test_any_choice_can_be_drawn():
    chance = random.Random(1)
    for _ in range(60):
        hands = tuple(tuple(chance.choices(PACK[6:11], k=chance.choice([3, 4, 4]))) for _ in range(2))
        known = chance.choice([None, *range(4)]) if len(hands[1]) == 4 else None
        marks = tuple(chance.choices(range(4), k=2)) if len(hands[0]) == 4 else None
        assert opened(choice_of(hands, (4, 100), known, marks=marks)).size == SIZE


def test_a_chart_needs_a_story():
    assert pictures.chart_picture(WORDS, PLAYERS, story([0.5, 0.2, 0.7, 1])) is None
    assert pictures.chart_picture(WORDS, PLAYERS, story([0.5] * 9)) is None


@pytest.mark.parametrize("rounds", [4, 17, 60, 500])
def test_a_chart_of_any_length_marks_its_turning_point(rounds):
    for winner, turn in product((0, 1), (1, rounds)):
        chances = [0.5] * turn + [1 - winner] * (rounds + 1 - turn)
        won = pictures.chart_picture(WORDS, PLAYERS, story(chances, Outcome(winner, Ending.OUT_OF_CARDS)))
        assert f"round {turn}." in won.describe()
        assert changed_box(won, pictures.chart_picture(WORDS, PLAYERS, story(chances)))


@pytest.mark.parametrize("sharing", [[1], [1, 1, 1], [2, 1], [1, 16], [16], [3, 3, 3]])
def test_a_podium_names_or_counts_everybody_who_shares_a_place(sharing):
    steps = [pictures.Step(place, gallery.PEOPLE[:count], lambda _: "9") for place, count in enumerate(sharing, 1)]
    podium = pictures.podium_picture(WORDS, steps)
    assert "Place 1: North" in podium.describe()
    assert ("and 13 others" in podium.describe()) == (16 in sharing)
    assert opened(podium).size == SIZE


@pytest.mark.parametrize("entrants", [4, 8, 16])
def test_a_bracket_names_its_champion_and_waits_until_somebody_is_in_it(entrants):
    champion = gallery.PEOPLE[entrants - 1]
    stages = gallery.bracket(gallery.PEOPLE[:entrants], games_played=entrants)
    whole = bracket_picture(WORDS, stages, champion)
    assert whole.describe().endswith(f"{champion.name} wins the tournament.")
    assert changed_box(whole, bracket_picture(WORDS, stages, None))
    unknown = [[Bout((None, None), None)] * len(stage) for stage in stages]
    assert bracket_picture(WORDS, unknown, None) is None


def test_long_translations_are_made_to_fit(monkeypatch):
    words = translate(monkeypatch, lambda text: f"{text} {'Äçжệ’' * (len(text) // 5 + 1)}")
    for (_, english), (_, longer) in zip(gallery.cases(WORDS), gallery.cases(words), strict=True):
        assert longer.draw(no_portraits) != english.draw(no_portraits)


def test_letters_that_the_font_lacks_fall_back_to_english_but_not_in_the_alt(monkeypatch):
    words = translate(monkeypatch, lambda text: f"戦 {text}")
    for (_, english), (_, japanese) in zip(gallery.cases(WORDS), gallery.cases(words), strict=True):
        assert japanese.draw(no_portraits) == english.draw(no_portraits)
        assert "戦" in japanese.describe()


def test_the_font_has_every_glyph_that_it_is_trusted_with():
    def shape(glyph):
        return lettering.lettering(f"n{glyph}n", 20, 540, Font.WORDS).tobytes()

    trusted = [glyph for glyph in map(chr, range(0x2300)) if lettering.GLYPHS.fullmatch(glyph)]
    assert shape("戦") == shape("א")
    assert [glyph for glyph in trusted if shape(glyph) == shape("戦")] == []
