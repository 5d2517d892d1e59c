"""The language files match the source, and each person hears the right language."""

import re
from string import Formatter

import polib
import pytest
from babel.messages.pofile import read_po

from bot.core import languages
from bot.core.languages import LOCALES, catalogues, nearest
from bot.core.wording import Wording
from scripts import texts
from scripts.texts import in_the_source, is_translated
from tests.support.texts import TEXTS

FILES = sorted(LOCALES.glob("*.po"))
SOURCE = {message.id for message in in_the_source() if message.id}


def must_carry_over(text):
    """Return what a translation must keep of a text: its placeholders, commands and counts of Markdown marks."""
    blanks = sorted(name for _, name, _, _ in Formatter().parse(text) if name is not None)
    return blanks, sorted(re.findall(r"`/\w+`", text)), text.count("**"), text.count("`"), text.count("](")


def test_the_five_languages_are_there():
    assert {"en-US", "es-ES", "pt-BR", "de", "fr"} <= set(catalogues())


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_translation_keeps_the_placeholders_of_its_text(path):
    """One that is missing is no failure: it is shown in English, and `make texts` lists it."""
    with path.open("rb") as file:
        catalog = read_po(file)
    for message in catalog:
        if message.id not in SOURCE or not is_translated(message):
            continue
        english, forms = (message.id[1], message.string) if message.pluralizable else (message.id, [message.string])
        assert len(forms) == (catalog.num_plurals if message.pluralizable else 1)
        assert [must_carry_over(each) for each in forms] == [must_carry_over(english)] * len(forms), forms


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


async def test_descriptions_are_localised_and_names_are_not(live):
    for command in (each for each in live.discord.commands if each["type"] == 1):
        for described in (command, *command.get("options", [])):
            assert {"de", "fr", "es-ES", "es-419", "pt-BR"} <= set(described["description_localizations"])
            assert not described.get("name_localizations")
            for choice in described.get("choices", []):
                assert "de" in choice["name_localizations"]
