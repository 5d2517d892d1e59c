"""`replay` and `simulate`, and the readers behind them."""

import gzip
import io
import json
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cli import reading
from bot.cli.mistakes import Mistake
from bot.games.model.achievements import ACHIEVEMENTS
from bot.games.model.result import Credit
from engine import Record, RecordError, TacticsRecord, tactics_chance
from engine.record import record_from_json
from tests.support.decks import CASES, FIXTURES
from tests.support.strategies import ANY_JSON
from tests.support.tactics_positions import TACTICS_CASES

WORKED = {key: CASES["the worked round"][key] for key in ("format", "decks", "round_limit")}
LINE = json.dumps(WORKED)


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
        f"{LINE}\n".encode("utf-8-sig") * 2,
        json.dumps([WORKED], indent=0).encode(),
        LINE.lower().replace('10c"', 'T♣"').encode(),
        f'{{"kind": "member"}}\n{LINE}'.encode(),
    ],
)
async def test_replay_reads_a_record_as_people_save_it(cli, tmp_path, saved):
    (tmp_path / "game").write_bytes(saved)
    ran = await cli("replay", "game")
    assert ran.status == 0
    assert "split. Cards 10 and 8" in ran.out


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (LINE[:-9] + f"\n{LINE}" * 50, "broken JSON"),
        ("hello", "broken JSON"),
        (LINE.replace("9S", "\\u001b[2J"), "unknown card '\\x1b[2J'"),
        (LINE.replace("4H", "9S").replace("KD", "9S"), "a third copy of 9S"),
        (json.dumps(WORKED | {"winner": 1}), "winner"),
        (LINE[:-1] + ', "round_limit": 2}', "two different values"),
        (f"```json\n{LINE}\n```", "column 1: '```'"),
        (json.dumps(WORKED, indent=2)[:-1], "the file ends within"),
        ("[" + "1,\n" * 600_000, "over 1,000,000 characters"),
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
    ("saved", "cause"),
    [
        (b"[" * 900_000, "nested too deep"),
        ('{"name": "café"}'.encode("cp1252"), "not UTF-8 or UTF-16"),
        (gzip.compress(LINE.encode()), "Unpack it"),
        (LINE.encode("utf-16")[:-1], "not UTF-8 or UTF-16"),
    ],
    ids=["deep", "ANSI", "gzip", "half a character"],
)
async def test_a_file_of_another_kind_is_named(cli, tmp_path, saved, cause):
    (tmp_path / "game").write_bytes(saved)
    for command in ("replay", "import"):
        assert (await cli(command, "game")).complains_of(cause)


async def test_indented_records_keep_their_line_numbers(cli, tmp_path):
    indented = json.dumps(WORKED, indent=2) + "\n\n"
    (tmp_path / "games").write_text(indented * 30)
    height = indented.count("\n")
    titles = [line for line in (await cli("replay", "games")).out.splitlines() if line.startswith("Game")]
    assert titles == [f"Game on line {1 + number * height}" for number in range(30)]


async def test_replay_stops_after_a_hundred_errors(cli, tmp_path):
    (tmp_path / "games").write_text("{}\n" * 5000)
    ran = await cli("replay", "games")
    *errors, last = ran.err.splitlines()
    assert ran.status == 1
    assert len(errors) == 100
    assert "stopped after 100 errors" in last


@pytest.mark.parametrize(
    ("credit", "last_line"),
    [
        (None, "Seat 0 wins (resigned)."),
        ("full", "Seat 0 wins (resigned)."),
        ("plain_win", "Seat 0 wins (resigned). It adds to no streak, and earns no achievement."),
        ("loss_only", "Seat 1 loses (resigned). Only the loss counts: seat 0 gets nothing."),
        ("unplayed", "It counts for nobody, since a first move never came."),
        ("voided", "It counts for nobody, since it was voided (resigned)."),
        ("\x1b[2J", "It ended (resigned). This release cannot say what the credit '\\x1b[2J' counts for."),
    ],
)
async def test_replay_says_what_a_result_counted_for(cli, tmp_path, credit, last_line):
    (tmp_path / "game").write_text(json.dumps(WORKED | {"ending": "resigned", "winner": 0, "credit": credit}))
    assert (await cli("replay", "game")).out.strip().splitlines()[-1] == last_line
    assert json.loads((await cli("replay", "game", "--json")).out).get("credit") == credit


@pytest.mark.parametrize(
    ("keys", "word"),
    [({"cause": "ban", "credit": "voided"}, "(ban)"), ({"unranked_because": "walkover"}, "a walkover")],
)
async def test_replay_calls_no_forfeit_a_resignation(cli, tmp_path, keys, word):
    (tmp_path / "game").write_text(json.dumps(WORKED | {"ending": "resigned", "winner": 0} | keys))
    told = (await cli("replay", "game")).out
    assert word in told
    assert "resigned" not in told


async def test_replay_says_when_it_has_checked_no_game(cli, tmp_path):
    (tmp_path / "typo").write_text(json.dumps(WORKED | {"kind": "Game"}))
    assert (await cli("replay", "typo")).complains_of("holds no records")
    (tmp_path / "empty").write_text('{"kind": "export", "format": 4}\n{"kind": "end"}\n')
    ran = await cli("replay", "empty")
    assert ran.status == 0
    assert "no games" in ran.err


@pytest.mark.parametrize("credit", Credit)
async def test_replay_knows_every_credit(cli, tmp_path, credit):
    (tmp_path / "game").write_text(json.dumps(WORKED | {"ending": "resigned", "winner": 0, "credit": credit}))
    ran = await cli("replay", "game")
    assert ran.status == 0, "word it in bot/cli/replay.py"
    assert "cannot say" not in ran.out, "word it in bot/cli/replay.py"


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
    assert [value for _, value in reading.values(io.StringIO(text))] == values


@given(st.text('{}[]",:\\\n 1a'))
def test_any_text_is_read_or_refused_by_its_line(text):
    try:
        lines = [number for number, _ in reading.values(io.StringIO(text))]
    except Mistake as mistake:
        lines = [int(str(mistake).split()[1].rstrip(":"))]
    for number in lines:
        assert 1 <= number <= text.count("\n") + 1


@pytest.mark.slow
async def test_simulate_gives_the_figures_of_the_rules_and_each_achievements_rarity(cli):
    figures = json.loads((await cli("simulate", "--games", 3000, "--seed", "test", "--json", "--achievements")).out)
    assert figures["rounds"]["mean"] == pytest.approx(16.8, abs=0.4)
    assert figures["matches"] == pytest.approx([0.505, 0.419, 0.075, 0.002], abs=0.008)
    assert [figures[each] for each in ("splits", "stalemates", "tied_wars")] == pytest.approx(
        [0.031, 0.017, 0.02], abs=0.003
    )
    assert figures["casualties"] == pytest.approx(58, abs=1.5)
    assert list(figures["endings"].values()) == pytest.approx([0.69, 0.27, 0.05], abs=0.03)
    for each in filter(lambda each: each.is_in_classic, ACHIEVEMENTS):
        assert figures["achievements"][each.key] == pytest.approx(each.share, abs=4 * (each.share / 3000) ** 0.5)


async def test_a_seed_repeats_a_simulation(cli):
    first, again, other = [(await cli("simulate", "--games", 20, "--seed", seed)).out for seed in (1, 1, 2)]
    assert first == again != other.replace("seed 2", "seed 1")


async def test_replay_prints_the_same_keys_for_tactics(cli):
    ran = await cli("replay", FIXTURES / "tactics-cases.jsonl", "--json")
    assert ran.status == 0
    for line, case in zip(map(json.loads, ran.out.splitlines()), TACTICS_CASES.values(), strict=True):
        games = TacticsRecord.from_json(case).play().games
        assert [played.pop("chance") for played in line["rounds"]] == [tactics_chance(game) for game in games[1:]]
        for played in line["rounds"] + (expected := deepcopy(case["expect"]))["rounds"]:
            played["casualties"].sort()
        assert line == {"name": case["name"], **expected}


async def test_replay_reads_both_modes_from_one_file_and_says_what_was_kept_back(cli, tmp_path):
    names = "the worked choice: the nines meet and the ace fights", "three cards leave no choice"
    (tmp_path / "games").write_text("\n".join([LINE, *(json.dumps(TACTICS_CASES[name]) for name in names)]))
    ran = await cli("replay", "games")
    assert ran.status == 0
    assert [line.strip() for line in ran.out.splitlines() if "kept back" in line] == [
        "kept back: A♠ by seat 0, 5♥ by seat 1",
        "kept back: nothing by seat 0, A♦ by seat 1",
    ]


async def test_replay_names_the_line_round_and_seat_of_a_bad_reserve(cli, tmp_path):
    (tmp_path / "game").write_text(json.dumps(TACTICS_CASES["a whole game, 1"] | {"reserves": [[0, 0], [1, 4]]}))
    ran = await cli("replay", "game")
    assert ran.complains_of("line 1: round 2: seat 1's reserve 4 is impossible"), ran.err


@given(st.dictionaries(st.sampled_from([*TacticsRecord._fields, "format", "mode"]), ANY_JSON, max_size=3))
def test_any_tactics_record_is_played_or_refused(changes):
    with suppress(RecordError):
        assert record_from_json(TACTICS_CASES["three cards leave no choice"] | changes).replay().games


async def test_simulate_scores_the_first_level_named(cli):
    async def figures(players):
        return json.loads((await cli("simulate", "--games", 60, "--seed", 1, "--json", "--players", players)).out)

    stronger = await figures("captain,recruit")
    weaker = await figures(" Recruit, CAPTAIN")
    assert weaker["players"] == ["recruit", "captain"]
    assert weaker["score"] < 0.4 < 0.6 < stronger["score"]
    assert sum(stronger["endings"].values()) + stronger["at_the_limit"] == pytest.approx(1)
    table = await cli("simulate", "--games", 2, "--players", "general,captain")
    assert "score of general against captain" in table.out


@pytest.mark.parametrize(
    ("players", "cause"),
    [("general,major", "'major' is not a level"), ("general", "not 1"), ("", "not 0"), ("general," * 3, "not 3")],
)
async def test_simulate_says_what_is_wrong_with_the_players(cli, players, cause):
    ran = await cli("simulate", "--players", players)
    assert ran.complains_of(cause, "give two of recruit, captain, general"), ran.err
