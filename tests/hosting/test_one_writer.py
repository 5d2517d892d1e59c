"""On a SQLite that two writers can corrupt, the second is refused."""

import sqlite3

import pytest

from bot.storage.sqlite import files
from tests.standin import BotExited, BotProcess
from tests.support.sqlite_versions import FIXED, RUN_ON_UNFIXED_SQLITE, UNFIXED
from tests.support.stored import as_export


async def test_beside_the_bot_only_reading_is_allowed(discord, operate, database_url, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", UNFIXED)
    env = {"DATABASE_URL": database_url, "PICTURES": "off"}
    guild = discord.guild()
    ann = guild.member("Ann")
    channel = guild.channel()
    async with BotProcess(discord, env):
        await ann.slash(channel, "challenge")
        for argv in (["forget", guild.id], ["forget", guild.id, "--yes"], ["erase", ann.id], ["replace-daily-key"]):
            assert (await operate(*argv)).complains_of("3.51.3", "Stop the bot first")
        with pytest.raises(BotExited, match="Stop the bot first") as refused:
            await BotProcess(discord, env, RUN_ON_UNFIXED_SQLITE).start()
        assert refused.value.returncode == 1
        assert refused.value.output.count("\n") == 1
        assert discord.gateway.identifies == 1
        assert [(await operate(command)).status for command in ("export", "backup", "servers")] == [0, 0, 0]
        assert not (await guild.member("Bob").slash(channel, "challenge")).private
    assert (await operate("forget", guild.id, "--yes")).status == 0, "a killed bot leaves no lock"


@pytest.mark.parametrize(
    ("first", "second", "allowed"),
    [
        (FIXED, FIXED, True),
        ((3, 44, 6), (3, 50, 7), True),
        ((3, 53, 0), (4, 0, 0), True),
        (FIXED, (3, 45, 9), False),
        ((3, 44, 5), FIXED, False),
        ((3, 50, 6), (3, 50, 6), False),
    ],
)
async def test_two_may_write_only_if_both_have_the_fix(operate, address, tmp_path, monkeypatch, first, second, allowed):
    (tmp_path / "export").write_text(as_export([]))
    monkeypatch.setattr(sqlite3, "sqlite_version_info", first)
    with files.writer_lock(address):
        monkeypatch.setattr(sqlite3, "sqlite_version_info", second)
        ran = await operate("import", "export")
    assert (ran.status == 0) == allowed
    assert ("Stop the bot first" in ran.err) == (not allowed)
