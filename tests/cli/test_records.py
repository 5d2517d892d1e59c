"""`replay` and `simulate`, and the readers behind them."""

import io
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cli import json_files
from bot.cli.mistakes import Mistake
from bot.models.achievements import ACHIEVEMENTS
from engine import Record, RecordError
from tests.support.decks import CASES, FIXTURES

WORKED = {key: CASES["the worked round"][key] for key in ("format", "decks", "round_limit")}
LINE = json.dumps(WORKED)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(["AS", "resigned"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=6,
)


async def test_replay_prints_what_the_cases_expect(cli):
    ran = await cli("replay", FIXTURES / "cases.jsonl", "--json")
    assert ran.status == 0
    for line, case in zip(map(json.loads, ran.out.splitlines()), CASES.values(), strict=True):
        for played, expected in zip(line["rounds"], case["expect"]["rounds"], strict=True):
            assert 0 <= played.pop("chance") <= 1
            assert sorted(played["casualties"]) == sorted(expected["casualties"])
            played["casualties"] = expected["casualties"]
        assert line == {"name": case["name"], **case["expect"]}


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps(WORKED, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
        f"\n\n{LINE}\n \n".encode("utf-16"),
        LINE.encode("utf-16-le"),
        f"```json\n{LINE}\n```".encode(),
        json.dumps([WORKED], indent=0).encode(),
        LINE.lower().replace('10c"', 'T♣"').encode(),
        f'{{"kind": "member"}}\n{LINE}'.encode(),
    ],
)
async def test_replay_reads_a_record_as_people_save_it(cli, tmp_path, saved):
    (tmp_path / "game").write_bytes(saved)
    ran = await cli("replay", "game")
    assert (ran.status, "split. Cards 10 and 8" in ran.out) == (0, True)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (LINE[:-9] + f"\n{LINE}" * 50, "broken JSON"),
        ("hello", "broken JSON"),
        (LINE.replace("9S", "\\u001b[2J"), "unknown card '\\x1b[2J'"),
        (LINE.replace("4H", "9S").replace("KD", "9S"), "a third copy of 9S"),
        (json.dumps(WORKED | {"winner": 1}), "winner"),
        (LINE[:-1] + ', "round_limit": 2}', "two different values"),
        ("[" * 100_000, "nested more than 20"),
        ('"' + '\\"' * 600_000, "over 1,000,000 characters"),
        ('{"round_limit": ' + "9" * 9999 + "}", "limit"),
    ],
    ids=lambda value: value[:16],
)
async def test_replay_names_the_line_and_the_cause(cli, tmp_path, bad, cause):
    (tmp_path / "games").write_text(f"{LINE}\n\n{bad}\n")
    ran = await cli("replay", "games", "--json")
    assert ran.complains_of("line 3: ", cause), ran.err
    assert ran.out.count("\n") == 1


@pytest.mark.parametrize(
    "argv",
    [
        ["replay", "missing"],
        ["replay", "."],
        ["replay"],
        ["simulate", "--games", "0"],
        ["shuffle"],
        [],
        ["export"],
        ["export", "backup"],
        ["import", FIXTURES / "formats/0001/casualty-war.db"],
    ],
)
async def test_a_mistake_gets_one_line(cli, argv):
    assert (await cli(*argv)).complains_of()


@given(st.dictionaries(st.sampled_from([*Record._fields, "format"]), ANY_JSON, max_size=3))
def test_any_record_is_played_or_refused(changes):
    with suppress(RecordError):
        assert Record.from_json(WORKED | changes).replay().games


@given(
    st.lists(st.dictionaries(st.text(), st.text() | st.lists(st.text(), max_size=2), max_size=3), max_size=3),
    st.sampled_from([None, 0, 2]),
)
def test_the_reader_finds_each_value_whatever_its_strings_hold(values, indent):
    text = "\n".join(json.dumps(each, indent=indent) for each in values)
    assert [value for _, value in json_files.values(io.StringIO(text))] == values


@given(st.text('{}[]",:\\\n 1a'))
def test_any_text_is_read_or_refused_by_its_line(text):
    try:
        lines = [number for number, _ in json_files.values(io.StringIO(text))]
    except Mistake as mistake:
        lines = [int(str(mistake).split()[1].rstrip(":"))]
    assert all(1 <= number <= text.count("\n") + 1 for number in lines)


async def test_simulate_gives_the_figures_of_the_rules_and_each_achievements_rarity(cli):
    figures = json.loads((await cli("simulate", "--games", 3000, "--seed", "test", "--json", "--achievements")).out)
    assert figures["rounds"]["mean"] == pytest.approx(16.8, abs=0.4)
    assert figures["matches"] == pytest.approx([0.505, 0.419, 0.075, 0.002], abs=0.008)
    assert [figures[each] for each in ("splits", "stalemates", "tied_wars")] == pytest.approx(
        [0.031, 0.017, 0.02], abs=0.003
    )
    assert figures["casualties"] == pytest.approx(58, abs=1.5)
    assert list(figures["endings"].values()) == pytest.approx([0.69, 0.27, 0.05], abs=0.03)
    for each in ACHIEVEMENTS:
        assert figures["achievements"][each.key] == pytest.approx(each.share, abs=4 * (each.share / 3000) ** 0.5)


async def test_a_seed_repeats_a_simulation(cli):
    first, again, other = [(await cli("simulate", "--games", 20, "--seed", seed)).out for seed in (1, 1, 2)]
    assert first == again != other.replace("seed 2", "seed 1")
