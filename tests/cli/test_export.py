"""`export` and `import`, and the files of every released format."""

import json
import shutil
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import app
from bot.storage import schema
from bot.storage.database import Transaction
from engine import RecordError
from engine.cards import digest
from tests.support.decks import FIXTURES
from tests.support.marks import both_databases
from tests.support.samples import a_bit_of_everything
from tests.support.strategies import ANY_JSON

RELEASED = sorted((FIXTURES / "formats").iterdir())
EXPORT = (RELEASED[0] / "export.jsonl").read_text().splitlines()


async def views(live):
    asked = [("leaderboard", {"period": each}) for each in ("all", "month", "week")]
    asked += [(command, {"player": each}) for command in ("stats", "history") for each in (live.ann, live.bob)]
    return [(await live.run(live.cy, command, **options)).text for command, options in asked]


@pytest.mark.parametrize(
    ("address", "target"), [("sqlite", "sqlite"), ("sqlite", "postgres"), ("postgres", "sqlite")], indirect=["address"]
)
@pytest.mark.slow
async def test_everything_moves_to_another_database_and_plays_on(live, cli, database_url, tmp_path, target, request):
    board, offer = await a_bit_of_everything(live)
    before = await views(live)
    exported = await cli("export", DATABASE_URL=database_url)
    (tmp_path / "backup").write_text(exported.out, encoding="utf-16")  # as PowerShell's > saves it
    assert (await cli("replay", "backup")).status == 0

    live.address = (
        request.getfixturevalue("postgres_server").new_database() if target == "postgres" else tmp_path / "new.db"
    )
    url = live.address if target == "postgres" else f"sqlite:///{live.address}"
    assert (await cli("import", "backup", DATABASE_URL=url)).status == 0
    assert (await cli("export", DATABASE_URL=url)).out == exported.out
    assert (await cli("import", "backup", DATABASE_URL=url)).complains_of("already holds data")

    await live.restart()
    assert await views(live) == before
    assert "Round 2" in (await live.press(live.bob, board, "Flip")).text
    assert "dealt" in (await live.press(live.bob, offer, "Accept")).text
    await live.wait(0)
    assert {each["phase"] for each in await live.export("tournament")} == {"finished", "running"}


@both_databases
@pytest.mark.parametrize(
    ("last_lines", "cause"),
    [
        ([EXPORT[-2][:50], EXPORT[-1]], f"line {len(EXPORT)}: broken JSON"),
        ([EXPORT[-2], EXPORT[-1]], f"line {len(EXPORT)}: an earlier line has its id"),
        (['{"kind": "member", "guild_id": "1", "user_id": "x"}'], '"user_id": expected a whole number'),
        (['{"kind": "export", "format": 99}'], "newer"),
        (['{"kind": "export", "format": NaN}'], '"format": expected a whole number'),
        ([], "cut short"),
    ],
)
async def test_an_import_is_all_or_nothing(cli, database_url, tmp_path, last_lines, cause):
    (tmp_path / "backup").write_text("\n".join(EXPORT[:-1] + last_lines))
    ran = await cli("import", "backup", DATABASE_URL=database_url)
    assert ran.complains_of(cause), ran.err
    assert (await cli("export", DATABASE_URL=database_url)).out.count("\n") == 2


@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.name)
async def test_every_released_format_opens_whole(cli, tmp_path, released):
    shutil.copy(released / "casualty-war.db", tmp_path)
    assert (await cli("import", released / "export.jsonl", DATABASE_URL="sqlite:///imported.db")).status == 0
    then = list(map(json.loads, (released / "export.jsonl").read_text().splitlines()))
    for name in ("casualty-war.db", "imported.db"):
        now = map(json.loads, (await cli("export", DATABASE_URL=f"sqlite:///{name}")).out.splitlines())
        by_kind = [sorted(lines[1:], key=lambda line: line["kind"]) for lines in (then, list(now))]
        for old, new in zip(*by_kind, strict=True):
            assert old.items() <= new.items()


def test_each_migration_has_its_fixtures_and_is_as_it_was_released():
    released = {path.name: path.read_text() for folder in RELEASED for path in folder.glob("*.sha256")}
    assert released == {f"{path.name}.sha256": digest(path.read_text()) for path in schema.MIGRATIONS.iterdir()}


KINDS = {kind.__struct_config__.tag: kind for feature in app.FEATURES for kind in feature.export_records}


class NoRows:
    skip_locked = ""

    async def execute_together(self, statements):
        pass

    async def lock_records(self, user_ids):
        pass

    async def execute_many(self, sql, rows):
        pass

    async def execute(self, sql, *args):
        return 1

    async def fetch(self, sql, *args):
        return []


@given(st.sampled_from(EXPORT).map(json.loads).filter(lambda line: line["kind"] in KINDS), st.data())
@pytest.mark.slow
async def test_any_line_is_taken_or_refused(line, data):
    kind = line["kind"]
    line[data.draw(st.sampled_from(sorted(line)))] = data.draw(ANY_JSON)
    with suppress(RecordError):
        await KINDS[kind].from_json(line).restore(Transaction(NoRows(), app.context()), line)


@both_databases
async def test_export_refuses_a_database_that_the_bot_never_used(cli, database_url):
    for _ in range(2):
        assert (await cli("export", DATABASE_URL=database_url)).complains_of("set DATABASE_URL")


@pytest.mark.parametrize("lost", [slice(9, 11), slice(1, -1)], ids=["some", "all but two"])
async def test_a_new_export_that_is_not_whole_is_refused(cli, tmp_path, lost):
    shutil.copy(RELEASED[0] / "casualty-war.db", tmp_path)
    lines = (await cli("export")).out.splitlines()
    del lines[lost]
    (tmp_path / "backup").write_text("\n".join(lines))
    ran = await cli("import", "backup", DATABASE_URL="sqlite:///new.db")
    assert ran.complains_of("not whole", f"had {len(EXPORT)} lines, and has {len(lines)}"), ran.err
    assert (await cli("export", DATABASE_URL="sqlite:///new.db")).out.count("\n") == 2
