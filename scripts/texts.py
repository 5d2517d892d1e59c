"""Bring the language files up to date with the source. Name a new locale, such as `it`, to start its file."""

import sys
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from bot.languages import LOCALES

_CALLS = {"say": None, "translatable": None, "plural": (1, 2)}


def in_the_source() -> Catalog:
    template = Catalog(project="casualty-war")
    for file, _, text, _, _ in extract_from_dir(LOCALES.parent, keywords=_CALLS):
        template.add(text, locations=[(Path(file).as_posix(), 0)])
    return template


def update(code: str) -> None:
    path, locale = LOCALES / f"{code}.po", Locale.parse(code, sep="-")
    if path.exists():
        with path.open("rb") as file:
            catalog = read_po(file)
    else:
        catalog = Catalog(locale, project="casualty-war", header_comment=f"# {locale.english_name}", fuzzy=False)
    catalog.update(in_the_source(), update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalog, width=120, ignore_obsolete=True, include_lineno=False)
    to_do = sum(not (each.string and all(each.string)) or each.fuzzy for each in catalog if each.id)
    print(f"{path.name}: {to_do} to translate")


if __name__ == "__main__":
    for each in sorted({*sys.argv[1:], *(path.stem for path in LOCALES.glob("*.po"))}):
        update(each)
