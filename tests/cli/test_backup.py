"""`backup`, and what it restores."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bot.core.clock import DAY
from bot.storage import keys
from tests.standin.process import ROOT
from tests.support.decks import FIXTURES
from tests.support.marks import both_databases
from tests.support.needs import need
from tests.support.samples import a_bit_of_everything
from tests.support.tactics import labels


@pytest.fixture
def stored(tmp_path):
    """Put a database with games in it at the default path, and return that path."""
    return Path(shutil.copy(FIXTURES / "formats/0015/casualty-war.db", tmp_path))


async def backed_up(command, *argv):
    ran = await command("backup", *argv)
    assert ran.status == 0
    assert ran.err == ""
    return Path(ran.out.strip())


@both_databases
@pytest.mark.slow
async def test_a_backup_is_a_new_private_export(live, operate, tmp_path):
    await a_bit_of_everything(live)
    first = await backed_up(operate)
    second = await backed_up(operate)
    assert sorted((tmp_path / "backups").iterdir()) == [first, second]
    assert first.read_text() == (await operate("export")).out
    assert [each.stat().st_mode & 0o777 for each in (first, first.parent)] == [0o600, 0o700]


@both_databases
async def test_with_no_database_nothing_is_made(operate, tmp_path):
    assert (await operate("backup", "--keep", 1)).complains_of("set DATABASE_URL")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
async def test_it_prunes_only_its_own_older_files_and_only_when_asked(cli, stored, tmp_path):
    folder = tmp_path / "far/away"
    made = [await backed_up(cli, folder) for _ in range(3)]
    others = [folder / name for name in ("backup.jsonl", "casualty-war-mine.jsonl", f"{made[0].name}.gz")]
    abandoned, being_written = (folder / f".{each.name}.partial" for each in made[:2])
    for each in (*others, abandoned, being_written):
        each.touch(0o644)
    os.utime(abandoned, (0, 0))
    made[0].chmod(0o644)

    made.append(await backed_up(cli, folder))
    assert set(folder.iterdir()) == {*made, *others, abandoned, being_written}
    assert [each.stat().st_mode & 0o777 for each in (made[0], others[0])] == [0o600, 0o644]
    newest = await backed_up(cli, folder, "--keep", 2)
    assert set(folder.iterdir()) == {newest, made[-1], *others, being_written}
    assert (await cli("backup", folder, "--keep", 0)).complains_of("--keep", "from 1")


@pytest.mark.slow
async def test_the_new_backup_stays_though_the_clock_was_once_ahead(cli, stored):
    first = await backed_up(cli)
    first.rename(first.with_name("casualty-war-2999-01-01T00-00-00.000Z.jsonl"))
    newest = await backed_up(cli, "--keep", 1)
    assert list(newest.parent.iterdir()) == [newest]


@pytest.mark.slow
async def test_a_database_that_was_lost_and_begun_again_pushes_out_no_good_backup(live, cli, operate, stored):
    good = [await backed_up(cli) for _ in range(2)]
    await keys.make_missing(live.db)
    await live.run(live.ann, "challenge")
    for _ in range(3):
        ran = await operate("backup", "--keep", 2)
    assert ran.status == 0
    assert "2 backups in" in ran.err
    assert "may be of another database" in ran.err
    assert sorted(good[0].parent.iterdir())[:2] == good
    assert len(list(good[0].parent.iterdir())) == 4


async def test_a_restored_database_is_the_same_one(cli, stored):
    first = await backed_up(cli)
    stored.unlink()
    assert (await cli("restore", first)).status == 0
    newest = await backed_up(cli, "--keep", 1)
    assert list(first.parent.iterdir()) == [newest]


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b"[1]\n", b'{"kind": "export", "format": 3}\n'])
async def test_a_backup_whose_database_cannot_be_told_is_spared(cli, stored, content):
    other = await backed_up(cli)
    other.write_bytes(content)
    assert "1 backup in" in (await cli("backup", "--keep", 1)).err
    assert other.exists()


@pytest.mark.parametrize("change", ["decks = 'nonsense'", "salt = '1'"], ids=["unreadable", "not its deal"])
async def test_a_damaged_game_is_named_and_the_rest_is_backed_up(cli, stored, change):
    good = await backed_up(cli)
    with closing(sqlite3.connect(stored)) as db, db:
        [(game_id, games)] = db.execute("SELECT MIN(id), COUNT(*) FROM matches WHERE dealt IS NOT NULL")
        db.execute(f"UPDATE matches SET {change} WHERE id = ?", (game_id,))
    ran = await cli("backup", "--keep", 1)
    assert good.exists(), "it has the game whole"
    assert ran.status == 0
    assert f"the game {game_id} is damaged" in ran.err
    restored = await cli("restore", ran.out.strip(), DATABASE_URL="sqlite:///new.db")
    assert restored.out == f"Imported {games - 1} games.\n"
    assert f"the game {game_id} was damaged" in restored.err
    assert "restore this backup" in ran.err
    assert (await cli("backup", "--keep", 1, DATABASE_URL="sqlite:///new.db")).err == ""
    assert not good.exists()


@pytest.mark.logs_error
async def test_damaged_settings_are_named_and_prune_no_backup(live, operate, caplog):
    await keys.make_missing(live.db)
    await live.run(live.mod, "settings", pictures=False)
    good = await backed_up(operate)
    async with live.db.transaction() as tx:
        await tx.execute("UPDATE guilds SET settings = '{x'")
    ran = await operate("backup", "--keep", 1)
    assert good.exists()
    assert f"the settings of server {live.guild.id} is damaged" in ran.err
    assert '"kind": "settings"' not in Path(ran.out.strip()).read_text()

    await live.run(live.mod, "settings", pictures=False)
    assert caplog.text.count(f"the settings of server {live.guild.id}") == 1
    await backed_up(operate, "--keep", 1)
    assert not good.exists()


@pytest.mark.parametrize("part", [slice(1, -1), slice(1, None), slice(0, -1)], ids=["middle", "tail", "head"])
@pytest.mark.parametrize("format_", ["0001", "0015"])
async def test_a_part_of_an_export_is_refused(cli, tmp_path, format_, part):
    whole = FIXTURES / "formats" / format_ / "export.jsonl"
    (tmp_path / "part.jsonl").write_text("".join(whole.read_text().splitlines(keepends=True)[part]))
    assert (await cli("restore", "part.jsonl")).complains_of("is missing", "Nothing was imported")
    assert (await cli("restore", whole)).status == 0


async def test_what_root_restores_into_a_services_folder_is_that_services(cli, tmp_path, monkeypatch):
    given_to = []
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(os, "fchown", lambda descriptor, *owner: given_to.append((os.fstat(descriptor).st_ino, owner)))
    assert (await cli("restore", FIXTURES / "formats/0015/export.jsonl")).status == 0
    owner = tmp_path.stat().st_uid, tmp_path.stat().st_gid
    assert set(given_to) == {(each.stat().st_ino, owner) for each in tmp_path.iterdir()}


async def test_one_that_would_not_restore_is_not_kept_and_prunes_nothing(cli, stored):
    good = await backed_up(cli)
    with closing(sqlite3.connect(stored)) as db:
        db.executescript("UPDATE daily_deals SET secret = ' '")
    assert (await cli("backup", "--keep", 1)).complains_of("could not be restored", "secret")
    assert list(good.parent.iterdir()) == [good]


async def test_a_file_in_the_folders_place_is_named_and_left(cli, stored, tmp_path):
    (tmp_path / "backup.jsonl").write_text("mine")
    assert (await cli("backup", "backup.jsonl")).complains_of("no backup was written", "Name a folder")
    assert (tmp_path / "backup.jsonl").read_text() == "mine"


def test_git_ignores_backups_and_copies(tmp_path):
    git = need(shutil.which("git"), "git")
    shutil.copy(ROOT / ".gitignore", tmp_path)
    subprocess.run([git, "init", "--quiet"], cwd=tmp_path, check=True)
    backup = "casualty-war-2027-03-10T12-00-00.000Z.jsonl"
    names = [f"backups/{backup}", f"docs/{backup}", f"docs/.{backup}.partial", "war.before-upgrade.sqlite", "a.db-lock"]
    ignored = subprocess.run([git, "check-ignore", *names], cwd=tmp_path, capture_output=True, text=True)
    assert ignored.stdout.split() == names


async def restored(live, cli, backup, address):
    assert (await cli("import", backup, DATABASE_URL=f"sqlite:///{address}")).status == 0
    live.address = address
    await live.restart()


@both_databases
async def test_a_backup_from_before_the_days_first_deal_deals_the_same(live, cli, operate, tmp_path):
    await keys.make_missing(live.db)  # as `run` does
    backup = await backed_up(operate)
    board = await live.run(live.ann, "daily")
    promised = (await live.game())["commitment"]
    await restored(live, cli, backup, tmp_path / "restored.db")
    assert labels(await live.run(live.bob, "daily"))[0] == labels(board)[0]
    assert (await live.game())["commitment"] == promised


@both_databases
@pytest.mark.slow
async def test_a_new_daily_key_changes_the_coming_deals_alone(live, cli, operate, tmp_path):
    await live.run(live.ann, "daily")
    leaked = await backed_up(operate)
    today = (await live.export("daily_deal"))[0]
    await live.stop()
    ran = await operate("replace-daily-key")
    await live.start()
    [old_key] = [line for line in map(json.loads, leaked.read_text().splitlines()) if line["kind"] == "key"]
    [new_key] = await live.export("key")
    assert ran.status == 0
    assert new_key["secret"] not in ran.out
    assert new_key != old_key

    await live.run(live.bob, "daily")
    assert {game["secret"] for game in await live.export("game")} == {today["secret"]}
    await live.wait(DAY + 3600)
    await live.run(live.cy, "daily")
    tomorrow = (await live.export("daily_deal"))[1]
    await restored(live, cli, leaked, tmp_path / "leaked.db")
    await live.run(live.cy, "daily")
    foreseen = (await live.export("daily_deal"))[1]
    assert foreseen["day"] == tomorrow["day"]
    assert foreseen["secret"] != tomorrow["secret"]


async def test_a_package_that_a_pull_has_made_necessary_is_named_with_its_cure(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "bot.cli.backup", None)
    assert (await cli("backup")).complains_of("needs the package", "pip install -r requirements.txt")


async def test_a_name_like_a_files_is_refused_unless_that_folder_exists(cli, stored, tmp_path):
    assert (await cli("backup", "my.jsonl")).complains_of("looks like a file")
    (tmp_path / "my.jsonl").mkdir()
    for folder in ("my.jsonl", "2027.03.10"):
        assert (await backed_up(cli, folder)).parent == tmp_path / folder


@pytest.mark.parametrize("kept", [1, 4, 8, 12])
async def test_a_backup_that_ends_in_mid_line_is_called_cut_short(cli, tmp_path, kept):
    lines = (FIXTURES / "formats/0015/export.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "cut").write_text(lines[0] + lines[1][:kept])
    assert (await cli("restore", "cut")).complains_of("cut short, in line 2", "Nothing was imported")
