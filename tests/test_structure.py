"""What import-linter cannot see: names that would tie two folders together without an import."""

import ast
import re
from collections import defaultdict
from pathlib import Path

from bot.storage.schema import MIGRATIONS

BOT = Path(__file__).parents[1] / "bot"
MAKES_A_BUTTON = {"Button", "Question", "pager", "with_share_button"}


def sources():
    """Yield the text of each module, with its folder: a feature's own, or else its layer."""
    for path in sorted(BOT.rglob("*.py")):
        layer, *rest = path.relative_to(BOT).parts
        folder = rest[0] if layer == "features" else layer
        yield folder, path.read_text(encoding="utf-8")


def literals_given_to(functions, source):
    """Yield the strings that are written out among the arguments of calls to these functions."""
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] in functions:
            yield from (node.value for node in ast.walk(call) if isinstance(node, ast.Constant))


def test_only_one_folder_writes_sql_on_a_table():
    schema = "".join(path.read_text(encoding="utf-8") for path in MIGRATIONS.glob("*.sql"))
    tables = set(re.findall(r"CREATE TABLE (\w+)", schema))
    folders = defaultdict(set)
    for folder, source in sources():
        for table in tables.intersection(re.findall(r"(?:FROM|JOIN|UPDATE|INTO) (\w+)", source)):
            folders[table].add(folder)
    assert folders["matches"] == {"games"}
    assert {table: users for table, users in folders.items() if len(users) > 1} == {}


def test_a_button_of_another_folder_is_named_through_shared_buttons():
    answered_by = {action: folder for folder, source in sources() for action in literals_given_to({"button"}, source)}
    assert answered_by["flip"] == "games"
    for folder, source in sources():
        for action in literals_given_to(MAKES_A_BUTTON, source):
            assert answered_by.get(action, folder) == folder, f"add {action!r} to bot/core/shared_buttons.py"
