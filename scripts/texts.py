"""Bring the language files up to date with the source. Name a new locale, such as `it`, to start its file."""

import ast
import sys
from pathlib import Path

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po

from bot.core.languages import LOCALES

# The functions that take texts to translate, and how many of their first arguments are such texts.
_TEXTS_TAKEN = {"say": 1, "translatable": 1, "_": 1, "plural": 2, "one_or_several": 2}


def in_the_source() -> Catalog:
    """Return a catalogue of every text to translate in the bot's source.

    It walks the syntax tree, because before Python 3.12 Babel's own extractor misses calls inside f-strings.
    """
    template = Catalog(project="casualty-war")
    for path in sorted(LOCALES.parent.rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
            function_name = ast.unparse(call.func).rpartition(".")[2]
            arguments = call.args[: _TEXTS_TAKEN.get(function_name, 0)]
            texts = tuple(str(argument.value) for argument in arguments if isinstance(argument, ast.Constant))
            if texts:
                place = path.relative_to(LOCALES.parent).as_posix()
                message_id = texts if len(texts) > 1 else texts[0]
                template.add(message_id, locations=[(place, 0)])
    return template


def is_translated(message: Message) -> bool:
    """Return whether the message has all its forms and is not marked fuzzy. Any other is shown in English."""
    forms = message.string if isinstance(message.string, tuple | list) else [message.string]
    return all(forms) and not message.fuzzy


def update(path: Path) -> None:
    """Bring a language file into line with the source, or start it, and print the texts left to translate."""
    locale = Locale.parse(path.stem, sep="-")
    if path.exists():
        with path.open("rb") as file:
            catalog = read_po(file)
    else:
        catalog = Catalog(locale, project="casualty-war", header_comment=f"# {locale.english_name}", fuzzy=False)
    catalog.update(in_the_source(), no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalog, width=120, ignore_obsolete=True, include_lineno=False)
    missing = [message for message in catalog if message.id and not is_translated(message)]
    print(f"{path.name}: {len(missing)} to translate")
    for message in missing:
        english = message.id[0] if message.pluralizable else message.id
        print(f"    {english}")


if __name__ == "__main__":
    named = {LOCALES / f"{code}.po" for code in sys.argv[1:]}
    for language_file in sorted(named | set(LOCALES.glob("*.po"))):
        update(language_file)
