"""Every name that a release offered is still there, and programs get the output that it gave. None of it needs git."""

import json
import re

import pytest

import engine
from bot.cli.config import VARIABLES
from bot.cli.main import _build_parser
from tests.releases.recorder import command_line_of, without_texts
from tests.standin.process import ROOT
from tests.support.releases import run_program


def items_of(text):
    """Return a JSON object's items, with fractions rounded: from Python 3.12 on, `sum` differs in the last digits."""
    return json.loads(text, parse_float=lambda number: round(float(number), 9)).items()


def by_path(items, path=()):
    """Return every command, option and choice in these, by the names that lead to it."""
    found = {}
    for item in items:
        here = (*path, item.get("value", item["name"]))
        found[here] = item
        found |= by_path([*item.get("options", ()), *item.get("choices", ())], here)
    return found


async def test_slash_commands_keep_their_options_choices_limits_and_permissions(live, interface):
    then = by_path(interface["slash_commands"])
    now = by_path(map(without_texts, live.discord.commands))
    assert then.keys() - now.keys() == set()
    for path, old in then.items():
        new = now[path]
        for key in (old.keys() | new.keys()) - {"options", "choices", "contexts"}:
            assert new.get(key) == old.get(key), (path, key)
        assert set(old.get("contexts") or ()) <= set(new.get("contexts") or ()), path
        assert old.get("choices") or not new.get("choices"), f"{path} took any value"
    for path in now.keys() - then.keys():
        assert not (path[:-1] in then and now[path].get("required")), f"{path} is new, so it must be optional"


def test_the_command_line_keeps_its_commands_and_flags(interface):
    now = command_line_of(_build_parser())
    for name, old in interface["command_line"].items():
        assert old["flags"].items() <= now[name]["flags"].items(), name
        assert old["arguments"] <= now[name]["arguments"], name


def test_its_variables_are_still_read(interface):
    assert set(interface["variables"]) <= set(VARIABLES)


def test_the_python_api_keeps_its_names(interface):
    assert set(interface["engine"]) <= set(engine.__all__)


def test_the_names_in_its_data_page_are_still_there(interface):
    documented = re.findall(r"`(\w+)`", (ROOT / "docs/data.md").read_text(encoding="utf-8"))
    assert set(interface["data_names"]) <= {*documented, *VARIABLES}


@pytest.mark.slow
def test_a_program_on_the_python_api_prints_what_is_recorded(recorded):
    assert run_program(ROOT, "program_1.py") == (recorded / "program_1.txt").read_text(encoding="utf-8")


async def test_replay_keeps_every_key_and_value_of_its_json(cli, recorded):
    then = (recorded / "replay.jsonl").read_text(encoding="utf-8")
    now = (await cli("replay", "--json", recorded / "sqlite/export.jsonl")).out
    for old, new in zip(then.splitlines(), now.splitlines(), strict=True):
        assert items_of(old) <= items_of(new)


async def test_simulate_keeps_every_key_and_value_of_its_json(cli, recorded):
    then = (recorded / "simulate.json").read_text(encoding="utf-8")
    now = (await cli("simulate", "--json", "--games", 20, "--seed", 1)).out
    assert items_of(then) <= items_of(now)
