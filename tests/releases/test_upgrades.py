"""A released bot, run from git, leaves games half done. Today's bot must carry them on."""

import asyncio
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine import Record
from tests.standin import BotExited, BotProcess, Permission, until
from tests.standin.process import ROOT
from tests.support.marks import both_databases, on_postgres
from tests.support.releases import command_line
from tests.support.sqlite_versions import RUN_ON_UNFIXED_SQLITE
from tests.support.stored import url_of

pytestmark = pytest.mark.slow


async def export(source, database_url):
    return (await asyncio.to_thread(command_line, source, database_url, "export")).stdout


def stored(text):
    """Return the lines of an export, without its first and last and those that a first start makes."""
    return [line for line in map(json.loads, text.splitlines()[1:-1]) if line["kind"] not in ("key", "season")]


def assert_nothing_lost(then, now):
    for old, new in zip(stored(then), stored(now), strict=True):
        assert {key: new[key] for key in old} == old


async def leave_things_half_done(discord):
    guild = discord.guild()
    ann = guild.member("Ann", Permission.MANAGE_GUILD)
    bob = guild.member("Bob")
    await ann.slash(guild.channel(), "settings", turn_seconds=300)

    async def posted(command, **options):
        return (await ann.slash(guild.channel(), command, **options)).message

    result = await posted("challenge", opponent=bob)
    await bob.click(result, "Accept")
    result = (await bob.slash(result.channel, "resign")).message

    board = await posted("challenge", opponent=bob)
    await bob.click(board, "Accept")
    await ann.click(board, "Flip")

    bracket = await posted("tournament")
    await bob.click(bracket, "Join")
    await ann.click(bracket, "Start")
    await until(lambda: "[watch]" in bracket.text and bracket.channel.threads[0].messages)

    return SimpleNamespace(
        ann=ann,
        bob=bob,
        result=result,
        board=board,
        bracket=bracket,
        offer=await posted("challenge", opponent=bob),
        practice=await posted("challenge", opponent=discord.bot),
        sign_up=await posted("tournament"),
        replay=await posted("replay"),
        privacy=await posted("privacy"),
    )


async def carry_on(left):
    """Play on from what the release left, pressing only buttons that it posted."""
    ann = left.ann
    bob = left.bob
    assert "already flipped" in (await ann.click(left.board, "Flip")).message.text
    await bob.click(left.board, "Flip")
    assert "Round 1" in left.board.text

    await bob.click(left.offer, "Accept")
    assert "Flip" in left.offer.buttons
    await ann.click(left.practice, "Flip")
    assert "Round 1" in left.practice.text
    await bob.click(left.sign_up, "Join")
    assert "2 players" in left.sign_up.text
    assert "A rematch" in (await bob.click(left.result, "Rematch")).message.text

    [thread] = left.bracket.channel.threads
    for player in (ann, bob) * 2:
        await until(lambda: "Flip" in thread.messages[0].buttons)  # after any suspense
        await player.click(thread.messages[0], "Flip")
    await bob.slash(thread, "resign")
    await until(lambda: "is the champion" in left.bracket.text)
    assert "Erase everything" in (await ann.click(left.privacy, "Erase")).message.buttons


@both_databases
@pytest.mark.parametrize("by_export", [False, True])
async def test_what_a_release_left_goes_on(discord, release, database_url, by_export, empty_address):
    async with BotProcess(discord, {"DATABASE_URL": database_url, "PYTHONPATH": release}) as old:
        left = await leave_things_half_done(discord)
        assert await old.stop() == 0
    then = await export(release, database_url)
    if by_export:
        database_url = url_of(empty_address)
        await asyncio.to_thread(command_line, ROOT, database_url, "import", "-", given=then)

    async with BotProcess(discord, {"DATABASE_URL": database_url}) as new:
        assert_nothing_lost(then, await export(ROOT, database_url))
        await carry_on(left)
    assert " ERROR " not in new.output


async def upgrade(discord, database_url):
    """Have today's bot migrate the database, and return its log.

    It migrates before it logs in. With a wrong token it gets no further, and so answers nobody.
    """
    with pytest.raises(BotExited) as exited:
        await BotProcess(discord, {"DATABASE_URL": database_url, "DISCORD_TOKEN": "wrong.token.here"}).start()
    assert "Upgrading the database" in exited.value.output
    return exited.value.output


@both_databases
async def test_todays_commands_leave_a_running_releases_database_to_it(discord, release, database_url, tmp_path):
    async with BotProcess(discord, {"DATABASE_URL": database_url, "PYTHONPATH": release}) as old:
        left = await leave_things_half_done(discord)
        written = await asyncio.to_thread(command_line, ROOT, database_url, "backup", tmp_path / "backups")
        then = await export(release, database_url)
        for now in (await export(ROOT, database_url), Path(written.stdout.strip()).read_text()):
            assert_nothing_lost(then, now)
        await carry_on(left)
    assert " ERROR " not in old.output


async def test_an_upgrade_waits_for_a_release_that_has_the_file_open(discord, release, database_url):
    async with BotProcess(discord, {"DATABASE_URL": database_url, "PYTHONPATH": release}):
        left = await leave_things_half_done(discord)
        with pytest.raises(BotExited, match=r"Stop the (older bot|bot first)"):
            await BotProcess(discord, {"DATABASE_URL": database_url}, RUN_ON_UNFIXED_SQLITE).start()
        await carry_on(left)


async def test_the_release_carries_on_from_the_copy(discord, release, address, database_url):
    env = {"DATABASE_URL": database_url, "PYTHONPATH": release}
    async with BotProcess(discord, env):
        left = await leave_things_half_done(discord)  # and then killed, so the last moves are still in the log
    await upgrade(discord, database_url)
    copy = address.with_name("war.before-upgrade.db").rename(address.with_name("earlier.db"))
    async with BotProcess(discord, env | {"DATABASE_URL": f"sqlite:///{copy}"}):
        await carry_on(left)


@on_postgres
async def test_a_release_that_overlaps_the_migration_damages_nothing(discord, release, database_url):
    async def flip_until_refused(guild):
        """Flip until refused, and return the channel's id and the counts of flips that the answers allow for."""
        channel = guild.channel()
        players = (guild.member("Ann"), guild.member("Bob"))
        if (await players[1].slash(channel, "challenge", opponent=players[0])).private:
            return str(channel.id), {0}
        flips = 0
        while not (answer := await players[flips % 2].slash(channel, "flip")).private:
            flips += 1
            if "Rematch" in answer.message.buttons:
                break
        is_in_doubt = "Something went wrong" in answer.message.text  # as when it fails between a commit and its answer
        return str(channel.id), {flips, flips + is_in_doubt}

    async def play_through(migration):
        guild = discord.guild()
        told = []
        while not migration.done():
            told.append(await flip_until_refused(guild))
            await asyncio.sleep(0.01)
        return [*told, await flip_until_refused(guild)]

    env = {"DATABASE_URL": database_url, "PICTURES": "off"}
    async with BotProcess(discord, env | {"PYTHONPATH": release}):
        left = await leave_things_half_done(discord)
        migration = asyncio.create_task(upgrade(discord, database_url))
        told = await asyncio.gather(*(play_through(migration) for _ in range(3)))
        assert "To go back" in await migration

    games = [line for line in stored(await export(ROOT, database_url)) if line["kind"] == "game"]
    flips = {game["channel_id"]: 2 * game["rounds_played"] + (game["flipped"] is not None) for game in games}
    for channel_id, counted in (each for table in told for each in table):
        assert flips.get(channel_id, 0) in counted
    for game in games:
        assert Record.from_json(game).replay().games
    async with BotProcess(discord, env):
        await carry_on(left)
