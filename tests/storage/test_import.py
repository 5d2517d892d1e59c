"""An import refuses a line that the bot could not have written, and makes no quiet challenge ping."""

import pytest

from bot.storage.backups import BackupError
from tests.support.stored import lines_of, open_database, restore


@pytest.fixture
async def copy(tmp_path):
    async with open_database(tmp_path / "copy.db") as db:
        yield db


async def import_(live, db, lines):
    await restore(db, enumerate(lines, 1))


async def assert_refused(live, copy, kind, change, without=None):
    """Assert that the export is refused with this change to its lines of one kind, and taken without it."""
    lines = await live.export()
    edited = [
        {key: value for key, value in (line | change).items() if key != without} if line["kind"] == kind else line
        for line in lines
    ]
    with pytest.raises(BackupError):
        await import_(live, copy, edited)
    await import_(live, copy, lines)


async def test_an_empty_file_is_refused(live, copy):
    with pytest.raises(BackupError):
        await import_(live, copy, [])


@pytest.mark.parametrize("change", [{"kind": "medal"}, {"turn_seconds": 1}], ids=str)
async def test_an_unknown_kind_or_setting_is_refused(live, copy, change):
    await live.run(live.mod, "settings", turn_seconds=90)
    await assert_refused(live, copy, "settings", change)


@pytest.mark.parametrize("change", [{"players": ["7", "7"]}, {"ranked": "perhaps"}], ids=str)
async def test_a_game_that_cannot_have_been_played_is_refused(live, copy, change):
    await live.deal()
    await assert_refused(live, copy, "game", change)


async def test_a_game_of_tactics_cannot_pass_for_classic(live, copy):
    await live.deal(mode="tactics")
    await assert_refused(live, copy, "game", {}, without="mode")


async def test_a_game_with_no_word_of_its_server_is_refused(live, copy):
    await live.deal()
    await assert_refused(live, copy, "game", {}, without="guild_id")


@pytest.mark.parametrize("change", [{"withdrawn": ["7"]}, {"phase": "running"}], ids=str)
async def test_a_tournament_that_cannot_be_is_refused(live, copy, change):
    await live.run(live.ann, "tournament")
    await assert_refused(live, copy, "tournament", change)


async def test_a_daily_attempt_on_other_terms_is_refused(live, copy):
    await live.run(live.ann, "daily")
    await assert_refused(live, copy, "game", {"level": "general"})


async def test_a_daily_deal_with_no_secret_is_refused(live, copy):
    await live.run(live.ann, "daily")
    await assert_refused(live, copy, "daily_deal", {"secret": " "})


@pytest.mark.parametrize("command", ["block", "moderate ban"])
async def test_a_database_with_only_a_block_or_a_ban_is_not_empty(live, command):
    nothing = await live.export()
    await live.run(live.mod, command, player=live.ann)
    with pytest.raises(BackupError):
        await import_(live, live.db, nothing)


async def test_a_quiet_challenge_stays_quiet(live, copy):
    await live.press(live.ann, await live.run(live.ann, "challenge", opponent=live.bob), "Withdraw")
    await live.run(live.ann, "challenge", opponent=live.bob)
    await import_(live, copy, await live.export())
    assert [line["pings"] async for line in lines_of(copy) if line["kind"] == "offer"] == [False]
