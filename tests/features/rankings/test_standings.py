"""Classic standings: what a game, a void, a ban or a reset must leave alone."""

import asyncio
from datetime import UTC, datetime
from functools import partial

import pytest

from bot.core.clock import DAY
from bot.features import rankings
from bot.features.rankings import leaderboards
from bot.features.rankings.model import Table
from bot.features.tournaments.store import count_titles
from bot.games.model.result import Score
from bot.games.service import lifecycle
from bot.games.store import results
from tests.support.brackets import resign_a_played_game, start
from tests.support.races import at_once, either_order
from tests.support.records import assert_a_backup_gives_the_same, career, ranking, reset
from tests.support.stored import stored_career, stored_game
from tests.support.tactics import match_id, rated_win

ONE_WIN = {"Ann": (1, 0, 1), "Bob": (0, 1, 0)}


@pytest.fixture
def abroad(live):
    """Return a channel on another server."""
    return live.discord.guild().channel()


async def void_last(live, channel=None):
    game = (await live.export("game"))[-1]
    await live.confirm(live.mod, "moderate void", channel, game=game["id"])
    assert [each["credit"] for each in await live.export("game") if each["id"] == game["id"]] == ["voided"]


async def win(live, channel=None, *, rounds_played=2, **options):
    """Have Bob resign a game to Ann, a second after whatever came before."""
    live.clock.time += 1
    board = await live.deal(channel=channel, **options)
    await live.flip_rounds(board, (live.ann, live.bob), rounds_played)
    await live.run(live.bob, "resign", channel)


async def rivalry(live):
    return await results.score_between(live.db.read(), live.guild.id, live.ann.id, live.bob.id)


async def test_a_pairs_ranked_games_of_a_day_are_counted_for_each_server_and_each_pair(live, abroad, monkeypatch):
    monkeypatch.setattr("bot.games.service.lifecycle.RANKED_GAMES_A_DAY", 1)
    await live.deal()
    await live.deal(channel=abroad)
    await live.deal(live.ann, live.cy, live.guild.channel())
    assert [game["ranked"] for game in await live.export("game")] == [True] * 3


async def test_a_pairs_last_ranked_game_goes_to_one_of_two_deals_whoever_challenged(live, monkeypatch):
    monkeypatch.setattr("bot.games.service.lifecycle.RANKED_GAMES_A_DAY", 1)
    bobs = await live.run(live.bob, "challenge", opponent=live.ann)
    anns = await live.extra_offer(live.guild.channel())
    await asyncio.gather(live.ann.click(bobs, "Accept"), live.bob.click(anns, custom_id=f"cw:accept:{anns.id}"))
    assert sorted(game["ranked"] for game in await live.export("game")) == [False, True]


async def test_a_week_runs_across_the_new_year(live):
    live.clock.time = datetime(2027, 12, 31, 12, tzinfo=UTC).timestamp()  # a Friday
    await win(live)
    live.clock.time += DAY
    assert await ranking(live, "week") == ONE_WIN


async def test_a_win_on_one_server_adds_nothing_on_another(live, abroad):
    await win(live, abroad)
    assert (await career(live, live.ann)).score == Score()
    assert await rivalry(live) == Score()
    await win(live)
    await live.win(live.ann, live.cy, abroad)
    assert await ranking(live) == ONE_WIN


async def test_a_ranking_shows_the_names_of_its_own_server(live, abroad):
    await win(live)
    await live.win(abroad.guild.member("Nan", id=live.ann.id), live.bob, abroad)
    there = await leaderboards.standing(live.db.read(), Table(abroad.guild.id, 0, "classic", False), live.ann.id)
    assert await ranking(live) == ONE_WIN
    assert there.player.name == "Nan"


async def test_a_void_takes_nothing_from_another_server(live, abroad):
    await win(live)
    await win(live, abroad)
    await void_last(live, abroad)
    assert await ranking(live) == ONE_WIN
    assert await rivalry(live) == Score(wins=1)
    assert await stored_career(live.db, abroad.guild.id, live.ann.id) == await career(live, live.cy)


async def test_a_reset_takes_nothing_from_another_server(live, abroad):
    await win(live)
    await win(live, abroad)
    await live.press(live.mod, await live.run(live.mod, "moderate reset", abroad), "Reset")
    await win(live)
    assert await ranking(live) == {"Ann": (2, 0, 1), "Bob": (0, 2, 0)}
    assert await rankings.reset_count(live.db.read(), live.guild.id) == 0


@pytest.mark.parametrize("other", ["abroad", "before a reset", "Tactics", "unranked", "thrown"])
async def test_no_win_outside_the_standings_keeps_an_opponent_beaten_after_a_void(live, abroad, other):
    if other == "Tactics":
        await rated_win(live, live.ann, live.bob)
    else:
        options = {"abroad": {"channel": abroad}, "unranked": {"rounds": 39}, "thrown": {"rounds_played": 1}}
        await win(live, **options.get(other, {}))
    if other == "before a reset":
        await reset(live)
    await live.win(live.cy, live.ann)  # which keeps her in the ranking
    await win(live)
    await void_last(live)
    assert (await ranking(live))["Ann"] == (0, 1, 0)


@pytest.mark.parametrize("options", [{"rounds": 39}, {"rounds_played": 1}], ids=["unranked", "thrown"])
async def test_a_void_takes_back_only_what_its_game_gave(live, options):
    await win(live)
    await win(live, **options)
    await void_last(live)
    bobs = await results.score_between(live.db.read(), live.guild.id, live.bob.id, live.ann.id)
    assert await ranking(live) == ONE_WIN
    assert bobs == Score(losses=1)


async def test_a_thrown_game_is_not_in_the_running_score(live):
    await win(live, rounds_played=1)
    assert await results.score_between(live.db.read(), live.guild.id, live.bob.id, live.ann.id) == Score()


async def test_an_erased_player_holds_no_place(live):
    await win(live)
    await live.erase_id(live.ann.id)
    assert (
        await leaderboards.standing(live.db.read(), Table(live.guild.id, 0, "classic", False), live.bob.id)
    ).place == 1


async def test_a_ban_stops_no_game_on_another_server(live, abroad):
    await live.confirm(live.mod, "moderate ban", abroad, player=live.ann)
    assert not (await live.run(live.ann, "challenge")).private


@either_order
async def test_a_challenge_made_during_a_ban_is_refused_or_closed(live, order):
    ban = partial(live.run, live.mod, "moderate ban", player=live.ann)
    await at_once(live, order, ban, partial(live.run, live.ann, "challenge"))
    assert await live.export("offer") == []


async def test_lifting_a_ban_lifts_no_other(live, abroad):
    for channel, player in ((live.channel, live.ann), (live.channel, live.bob), (abroad, live.ann)):
        await live.confirm(live.mod, "moderate ban", channel, player=player)
    await live.run(live.mod, "moderate unban", player=live.ann)
    left = {(int(line["guild_id"]), int(line["user_id"])) for line in await live.export("ban")}
    assert left == {(live.guild.id, live.bob.id), (abroad.guild.id, live.ann.id)}


async def test_a_walkover_is_on_nobodys_record(live):
    _, entrants = await start(live, 3)
    await live.wait(5)
    first, second = (entrants[each] for each in (await live.game())["players"])
    [bye] = set(entrants.values()) - {first, second}
    await live.run(bye, "resign")
    await live.run(second, "resign", live.channel.threads[0])
    await live.wait(5)
    _, walkover = await live.export("game")
    await live.confirm(live.mod, "moderate void", game=walkover["id"])
    assert (await live.export("game"))[1] == walkover, "there is nothing to void"
    await assert_a_backup_gives_the_same(live, live.address.with_name("copy.db"), [bye])


async def test_a_title_counts_on_its_own_server(live, abroad):
    _, entrants = await start(live, 2)
    winner, loser = entrants.values()
    await resign_a_played_game(live, entrants, loser, live.channel.threads[0])
    await live.wait(5)
    titles = partial(count_titles, live.db.read())
    assert [await titles(guild.id, winner.id) for guild in (live.guild, abroad.guild)] == [1, 0]


async def test_a_finished_game_that_is_saved_again_is_booked_once(live):
    board = await live.deal()
    await live.flip_rounds(board, (live.ann, live.bob), 2)
    resigned = (await stored_game(live.db, match_id(board))).resigned_by(1, live.clock.now())
    for _ in range(2):
        async with live.db.transaction() as tx:
            saved = await lifecycle.save(tx, resigned)
    assert await ranking(live) == ONE_WIN
    assert "first_win" in saved.result.earned[0]
