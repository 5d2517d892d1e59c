"""The gettext catalogues: every `.po` file in `locales/` is a language."""

import gettext
from functools import cache
from io import BytesIO
from pathlib import Path

import polib

LOCALES = Path(__file__).parents[1] / "locales"
ENGLISH = "en-US"


def translatable(text: str) -> str:
    """Mark a text for the catalogues where it is defined. It is translated where it is shown."""
    return text


_OWN_NAME = translatable("(this language's own name)")


@cache
def catalogues() -> dict[str, gettext.NullTranslations]:
    """Return each language's translations, by Discord's locale code.

    They are compiled here, at start-up, so that a checkout needs no build step.
    """
    by_locale = {ENGLISH: gettext.NullTranslations()}
    for path in sorted(LOCALES.glob("*.po")):
        compiled = polib.pofile(str(path)).to_binary()
        by_locale[path.stem] = gettext.GNUTranslations(BytesIO(compiled))
    return by_locale


def language_names() -> dict[str, str]:
    """Return each language's name as its speakers write it, by locale code."""
    names = {code: catalogue.gettext(_OWN_NAME) for code, catalogue in catalogues().items()}
    names[ENGLISH] = "English"
    return names


@cache
def nearest(locale: str) -> str:
    """Return the nearest locale that has a catalogue: this one, or its language in another region, or English."""
    if locale in catalogues():
        return locale
    language = locale.partition("-")[0]
    for code in catalogues():
        if code.partition("-")[0] == language:
            return code
    return ENGLISH
