"""Tables of wins go by different people beaten, and a pair's games weigh less and less."""

import pytest

from bot.core.clock import DAY
from bot.core.people import Person
from bot.features.rankings.ratings import RatedGame, Rating, discount_for
from bot.features.rankings.service import open_season
from bot.games.model.result import Credit
from tests.support.calendar import at, go_to, move_by_export
from tests.support.marks import both_databases
from tests.support.records import assert_a_backup_gives_the_same, erase, ranking
from tests.support.stored import stored_ratings
from tests.support.tactics import match_id, play_rounds, rated_win

APRIL = at("2027-04-01T01:00:10")


async def three_over_one_and_two_over_two(live):
    for winner, loser in [(live.ann, live.mod)] * 3 + [(live.bob, live.mod), (live.bob, live.cy)]:
        await live.win(winner, loser)


async def month(live, member=None):
    return (await live.run(member or live.mod, "leaderboard", period="month")).text


@both_databases
@pytest.mark.parametrize("period", ["all", "month", "week"])
async def test_every_table_of_wins_goes_by_people_beaten(live, period):
    await three_over_one_and_two_over_two(live)
    assert list(await ranking(live, period))[:2] == ["Bob", "Ann"]
    shown = (await live.run(live.ann, "leaderboard", period=period)).text
    assert "Ranked by different people beaten, then wins, then fewer losses" in shown
    assert "Ann moves up by beating 1 new opponent" in shown


async def test_a_months_table_says_when_it_ends(live):
    assert f"It ends <t:{at('2027-04-01T00:00')}:R>" in await month(live)


@pytest.mark.slow
async def test_a_month_from_before_the_rule_keeps_its_champion_in_an_export_too(live, tmp_path):
    await three_over_one_and_two_over_two(live)
    await go_to(live, APRIL)
    assert "`2027-03` Bob · 2 opponents beaten" in await month(live)
    async with live.db.transaction() as tx:
        await tx.execute("DELETE FROM seasons")
    await move_by_export(live, tmp_path / "new.db")
    assert "`2027-03` Ann · **3** wins" in await month(live)
    await live.run(live.mod, "moderate ban", player=live.ann)
    assert "`2027-03` Bob" in await month(live)


@both_databases
@pytest.mark.slow
async def test_the_crown_follows_the_mode_that_the_month_had(live, tmp_path):
    await live.win(live.ann, live.bob)
    await rated_win(live, live.cy, live.bob)
    await play_rounds(live, await live.run(live.mod, "daily"), (live.mod,))
    await live.run(live.mod, "settings", mode="tactics", announcements=(news := live.guild.channel()))
    assert await ranking(live, "week", "tactics") == {"Cy": (1, 0, 1), "Bob": (0, 1, 0)}
    await go_to(live, APRIL)
    await live.run(live.mod, "settings", mode="classic")
    [post] = news.messages
    assert "**Cy** is the champion of March" in post.text
    assert "daily deal in March 2027: **Mod**" in post.text
    await move_by_export(live, tmp_path / "new.db")
    assert "`2027-03` Cy · 1 opponent beaten · Tactics" in await month(live)


@both_databases
async def test_the_upgrade_counts_the_present_week_and_month_of_tactics(live):
    for winner, loser, rounds in ((live.ann, live.bob, 2), (live.ann, live.bob, 2), (live.cy, live.ann, 0)):
        await rated_win(live, winner, loser, rounds)
    booked = [await ranking(live, each, "tactics") for each in ("week", "month")]
    async with live.db.transaction() as tx:
        await tx.execute("DELETE FROM standings")
    await open_season(live.db, live.guild.id)
    assert [await ranking(live, each, "tactics") for each in ("week", "month")] == booked != [{}, {}]


async def test_an_empty_table_points_to_one_with_games_and_two_friends_see_theirs(live):
    await rated_win(live, live.ann, live.bob)
    board = await live.run(live.ann, "leaderboard")
    assert "See **Tactics · All time**" in board.text
    await live.press(live.ann, board, "Tactics")
    assert "Provisional\n**Ann**\nRating" in board.text
    await live.press(live.ann, board, "This week")
    assert "#1 Ann" in board.text
    assert "Three stars" in (await live.press(live.ann, board, "Daily")).text


def test_a_pairs_later_games_of_a_month_weigh_less():
    def gain(earlier, discount=0):
        game = RatedGame((1, 2), 0, Credit.FULL, discount)
        return game.rate((Rating(), Rating()), first_meeting=False, earlier=earlier)[0].mu - Rating().mu

    assert [gain(4), gain(9), gain(0, discount=0.9)] == pytest.approx([gain(0), gain(0) / 4, gain(0) / 10])


def test_a_new_account_takes_less_off_as_it_grows_older():
    old = Person(1 << 22, "")
    new = Person(10**18, "")
    assert [discount_for((old, new), new.joined_discord_at + days * DAY) for days in (0, 30, 60)] == [0.9, 0.45, 0]


@pytest.mark.slow
async def test_weights_and_discounts_outlast_an_erasure_a_void_and_an_import(live, tmp_path):
    newcomer = live.guild.member("New", id=int((live.clock.now() - DAY - 1_420_070_400) * 1000) << 22)
    for _ in range(7):
        await live.wait(1)
        await rated_win(live, live.ann, newcomer)
    voided = await rated_win(live, live.bob, live.cy)
    assert {each.get("discount") for each in await live.export("game")} == {0.885, None}
    before = (await stored_ratings(live.db, live.guild.id))[live.ann.id]
    await live.erase_id(newcomer.id)
    await live.confirm(live.mod, "moderate void", game=str(match_id(voided)))
    assert (await stored_ratings(live.db, live.guild.id))[live.ann.id] == before
    await assert_a_backup_gives_the_same(live, tmp_path / "copy.db", [live.ann])


@pytest.mark.slow
async def test_a_leader_who_erases_their_data_leaves_the_crown_to_whoever_leads_at_the_end(live, tmp_path):
    await three_over_one_and_two_over_two(live)
    await erase(live, live.bob)
    await go_to(live, APRIL)
    await assert_a_backup_gives_the_same(live, tmp_path / "copy.db", [live.ann])
    assert "`2027-03` Ann" in await month(live)
    await erase(live, live.ann)
    assert "`2027-03` Erased player · 1 opponent beaten" in await month(live)
