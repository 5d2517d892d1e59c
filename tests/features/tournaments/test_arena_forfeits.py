"""What a forfeit costs and gives in an arena, and the rule that an arena of an earlier release keeps."""

import json
import sqlite3
from contextlib import closing

import pytest

from bot.core.wording import Wording
from bot.games.service.live_messages import MatchSource
from bot.games.store import matches
from bot.storage.backups import restore
from bot.storage.schema import MIGRATIONS
from tests.support.arena import TIME_IS_UP, beat, boards, seconds, start, wait_in_vain
from tests.support.calendar import move_by_export, posts
from tests.support.marks import both_databases
from tests.support.stored import open_database
from tests.support.tactics import match_id
from tests.support.texts import TEXTS


async def bob_stays_away(live):
    return await wait_in_vain(live, live.ann)


async def bob_resigns_at_once(live):
    last = await live.run(live.bob, "resign", boards(live)[live.bob.id].channel)
    await live.wait(5)
    return last


async def bob_resigns_after_a_round(live):
    await live.flip_rounds(boards(live)[live.bob.id], (live.ann, live.bob), 1)
    return await bob_resigns_at_once(live)


@both_databases
@pytest.mark.parametrize("forfeit", [bob_stays_away, bob_resigns_at_once, bob_resigns_after_a_round])
async def test_a_forfeit_gives_a_wins_points_and_the_second_is_the_last(live, forfeit):
    table = await start(live, live.bob)
    last = await forfeit(live)
    assert "gets a win's points" in last.text
    assert "Ann · [Place 1: 2 points]" in last.text
    assert "Bob · ⏸️ Paused" in last.text
    assert boards(live) == {}

    await live.press(live.bob, table, "Join")
    await seconds(live, 5)
    last = await forfeit(live)
    await live.restart()
    assert "Bob · 🚪 Out, after two forfeits." in last.text
    assert "`1` Ann · **4** (no played win) 🔥\n`2` Bob · **0** 🚪" in table.text
    assert (await live.press(live.bob, table, "Join")).text == TEXTS.FORFEITED_TWICE
    assert "Join" not in (await live.run(live.bob, "games")).text

    await live.wait(TIME_IS_UP)
    assert posts(live.channel, "with no champion")
    assert "**0** wins" in (await live.run(live.ann, "stats")).text


async def test_if_neither_comes_both_forfeit_and_nobody_gains(live):
    table = await start(live, live.bob)
    for _ in range(2):
        await seconds(live, 190)
        answers = [await live.press(each, table, "Join") for each in (live.ann, live.bob)]
    assert [each.text for each in answers] == [TEXTS.FORFEITED_TWICE] * 2
    assert "`1` Ann · **0** 🚪\n`1` Bob · **0** 🚪" in table.text


async def two_forfeits_against_one_win(live):
    """Give Ann four points from Bob's forfeits and Cy two from a played game, and return the table."""
    table = await start(live, live.bob)
    for _ in range(2):
        await bob_resigns_at_once(live)
        await live.press(live.bob, table, "Join")
        await seconds(live, 5)
    await live.press(live.ann, table, "Leave")
    for member in (live.cy, live.mod):
        await live.press(member, table, "Join")
    await seconds(live, 5)
    await beat(live, live.cy, live.mod)
    await live.press(live.mod, table, "Leave")
    return table


async def test_a_played_win_ranks_above_any_number_of_points_without_one(live, tmp_path):
    table = await two_forfeits_against_one_win(live)
    await move_by_export(live, tmp_path / "moved.db")
    await live.wait(TIME_IS_UP)
    await seconds(live, 5)
    assert "`1` Cy · **2**\n`2` Ann · **4** (no played win)" in table.text
    [podium] = posts(live.channel, "🥇")
    assert "🥇 **Cy** · 2 points\n🥈 **Ann** · 4 points" in podium.text


async def upgrade_by_export(live):
    lines = await live.export()
    await live.stop()
    for line in lines:
        if line["kind"] == "tournament":
            del line["edition"]
    live.address = live.address.with_name("moved.db")
    async with open_database(live.address, live.clock) as db:
        await restore(db, enumerate(lines, 1))
    await live.start()


async def upgrade_by_migration(live):
    await live.stop()
    with closing(sqlite3.connect(live.address)) as db:
        db.execute("ALTER TABLE tournaments DROP COLUMN edition")
        db.executescript((MIGRATIONS / "0019_fair_arenas.sql").read_text())
    await live.start()


@pytest.mark.parametrize("upgrade", [upgrade_by_export, upgrade_by_migration])
@pytest.mark.parametrize(("has_ended", "row"), [(True, "`2` Ann · **0**\n"), (False, "`2` Ann · **4**")])
async def test_an_arena_of_an_earlier_release_keeps_its_rule_if_it_has_ended(live, upgrade, has_ended, row):
    table = await two_forfeits_against_one_win(live)
    if has_ended:
        await live.wait(TIME_IS_UP)
    await upgrade(live)
    [event] = await live.export("tournament")
    assert row in (await live.press(live.ann, table, custom_id=f"cw:arena_table:{event['id']}")).text


async def test_a_void_takes_a_forfeits_points_away_and_leaves_the_records_alone(live, tmp_path):
    table = await start(live, live.bob)
    await beat(live, live.ann, live.bob)
    await seconds(live, 5)
    forfeited = await bob_stays_away(live)
    await move_by_export(live, tmp_path / "moved.db")
    stats = (await live.run(live.cy, "stats", player=live.ann)).text
    suggested = await live.mod.autocomplete(live.channel, "moderate void", game="")
    assert str(match_id(forfeited)) in json.dumps(suggested.choices)

    await live.confirm(live.mod, "moderate void", game=str(match_id(forfeited)))
    await seconds(live, 10)
    assert "`1` Ann · **2**\n" in table.text
    assert (await live.run(live.cy, "stats", player=live.ann)).text == stats
    assert "1 opponent beaten" in (await live.run(live.cy, "leaderboard")).text
    await move_by_export(live, tmp_path / "moved again.db")


async def test_the_last_board_is_worded_though_a_player_erased_their_data_as_the_other_resigned(live):
    await start(live, live.bob)
    resigned = await matches.match_by_id(live.db.read(), match_id(await bob_resigns_at_once(live)))
    await live.erase_id(live.ann.id)
    subject = await MatchSource.of(live.db.read(), resigned)
    assert "Bob · ⏸️ Paused" in subject.render(Wording("en-US")).content
