"""The language files match the source, and each person hears the right language."""

import gettext
import re
from functools import cache
from string import Formatter

import discord
import polib
import pytest
from babel import Locale
from babel.messages.pofile import read_po

from bot.core import languages
from bot.core.languages import LOCALES, catalogues, language_names, nearest
from bot.core.wording import Wording
from bot.games.pictures.lettering import GLYPHS
from scripts import texts
from scripts.texts import in_the_source, is_translated
from tests.standin.limits import command_faults
from tests.support.texts import TEXTS

LANGUAGES = "en-US cs de el es-ES fr id it nl pl pt-BR ro ru sv-SE tr uk vi"
SOURCE = {message.id for message in in_the_source() if message.id}

each_file = pytest.mark.parametrize("path", sorted(LOCALES.glob("*.po")), ids=lambda path: path.stem)


def must_carry_over(text):
    """Return what a translation must keep of a text: its placeholders, what is to be typed, and its Markdown."""
    blanks = sorted(name for _, name, _, _ in Formatter().parse(text) if name is not None)
    markup = [text.count(mark) for mark in ("**", "`", "](", "<t:")]
    return blanks, sorted(re.findall(r"`[^`]+`", text)), markup


@cache
def catalog_of(path):
    with path.open("rb") as file:
        return read_po(file)


def translations(path):
    """Yield each English text that the file translates, with all its forms there.

    One that is missing is no failure: it is shown in English, and `make texts` lists it.
    """
    for message in catalog_of(path):
        if message.id not in SOURCE or not is_translated(message):
            continue
        if message.pluralizable:
            yield message.id[1], message.string
        else:
            yield message.id, [message.string]


def test_every_language_is_there_under_discords_code():
    assert set(catalogues()) >= set(LANGUAGES.split())
    assert set(catalogues()) <= {locale.value for locale in discord.Locale}


def test_each_language_has_a_name_of_its_own():
    assert len(set(language_names().values())) == len(catalogues())


@each_file
def test_a_translation_keeps_the_placeholders_of_its_text(path):
    for english, forms in translations(path):
        assert [must_carry_over(form) for form in forms] == [must_carry_over(english)] * len(forms), forms


@each_file
def test_a_translation_keeps_to_the_letters_of_the_font(path):
    """The signs of its English text are allowed too, since pictures draw no text that has one."""
    for english, forms in translations(path):
        own_characters = set("".join(forms)) - set(english) - {"\N{NARROW NO-BREAK SPACE}"}  # drawn as a space
        assert [each for each in own_characters if not GLYPHS.fullmatch(each)] == [], forms


@each_file
def test_a_language_has_its_own_plural_forms(path):
    """Numbers share a form exactly where Unicode's data for the language says that they do."""
    catalog = catalog_of(path)
    form_of = gettext.c2py(catalog.plural_expr)
    category_of = Locale.parse(path.stem, sep="-").plural_form
    pairs = {(form_of(n), category_of(n)) for n in range(1, 200)}
    assert len(pairs) == len({category for _, category in pairs})
    assert sorted(form for form, _ in pairs) == list(range(catalog.num_plurals))


@pytest.mark.slow
def test_a_missing_translation_falls_back_to_english_and_is_listed(tmp_path, monkeypatch, capsys):
    half_done = polib.pofile(LOCALES / "de.po")
    half_done.find("Flip").msgstr = ""
    half_done.find("Decline").flags.append("fuzzy")
    half_done.find("{n} round").msgstr_plural[1] = ""
    half_done.remove(half_done.find("Accept"))
    half_done.save(tmp_path / "de.po")
    monkeypatch.setattr(languages, "LOCALES", tmp_path)
    german = languages.catalogues.__wrapped__()["de"]
    assert [german.gettext(each) for each in ("Flip", "Decline", "Accept")] == ["Flip", "Decline", "Accept"]
    assert german.ngettext("{n} round", "{n} rounds", 2) == "{n} rounds"
    assert german.gettext("Rematch") != "Rematch"

    texts.update(tmp_path / "de.po")
    assert {"Flip", "Decline", "Accept", "{n} round"} <= {line.strip() for line in capsys.readouterr().out.splitlines()}


@pytest.mark.parametrize(
    ("locale", "language"), [("es-419", "es-ES"), ("en-GB", "en-US"), ("fr", "fr"), ("ja", "en-US")]
)
def test_a_language_falls_back_to_its_nearest(locale, language):
    assert nearest(locale) == language


def test_plurals_follow_the_language():
    def forms(locale):
        return [Wording(locale).plural("{n} round", "{n} rounds", n)[2:] for n in (0, 1, 2)]

    (french_0, french_1, french_2) = forms("fr")
    (german_0, german_1, german_2) = forms("de")
    assert french_0 == french_1 != french_2
    assert german_1 != german_0 == german_2


def test_a_text_without_its_number_is_singular_only_for_one():
    def for_winners(count):
        return Wording("ru").one_or_several("{names} wins the arena!", "{names} win the arena!", count, names="")

    assert for_winners(21) == for_winners(2)
    assert for_winners(21) != for_winners(1)


async def test_private_answers_are_in_the_players_language_and_public_ones_in_the_servers(live):
    await live.turn_suspense_off()
    live.guild.locale = "de"
    live.ann.locale = "fr"
    assert (await live.run(live.ann, "flip")).text == Wording("fr").say(TEXTS.NO_GAME) != TEXTS.NO_GAME
    await live.run(live.ann, "challenge", opponent=live.bob)
    board = await live.run(live.bob, "flip")
    await live.press(live.ann, board, "Auto")
    assert "Runde 1" in board.text
    await live.run(live.mod, "settings", language="pt-BR")
    await live.wait(60)
    assert "Rodada 2" in board.text
    assert "Runde" not in board.text


@pytest.mark.translates_commands
async def test_descriptions_are_localised_and_names_are_not(live):
    for command in (each for each in live.discord.commands if each["type"] == 1):
        for described in (command, *command.get("options", [])):
            assert set(described["description_localizations"]) == {*catalogues(), "es-419"} - {"en-US"}
            assert not described.get("name_localizations")
            for choice in described.get("choices", []):
                assert "de" in choice["name_localizations"]


@pytest.mark.translates_commands
async def test_the_commands_keep_to_discords_limits_in_every_language(live):
    """The limits include the one on a command's total size, which counts the longest translation of each text."""
    assert live.discord.commands
    assert command_faults(live.discord.commands) == []
