"""Games outside the bot's servers, where it has only tokens. The stand-in fails any test that tries a channel."""

import json

import pytest

from bot.core.people import NO_SERVER
from bot.core.shards import Shards
from bot.features import servers
from bot.storage import timers
from tests.standin import Permission
from tests.support.marks import both_databases
from tests.support.stored import lines_of, open_database, restore
from tests.support.tactics import choose, is_in_play, match_id, play_rounds
from tests.support.texts import TEXTS

PLACES = {
    "a DM": lambda live: live.discord.dm(live.ann, live.bob),
    "a group": lambda live: live.discord.group(live.ann, live.bob, live.cy),
    "a server without the bot": lambda live: live.discord.guild(has_bot=False).channel(),
}
SERVERS_ONLY = {"leaderboard", "tournament", "end", "settings", "moderate"}
ANYWHERE = {
    *("challenge", "flip", "status", "resign", "games", "daily", "block"),
    *("stats", "history", "replay", "rules", "help", "privacy"),
}
TOKENS_DIE = 16 * 60


@pytest.fixture
async def live(live):
    """Return the running bot, which Ann has installed on her account and Bob has not."""
    live.discord.user_install = True
    live.discord.follow(live.clock)
    await live.restart()
    live.ann.install()
    return live


@pytest.fixture(params=PLACES)
def place(request, live):
    return PLACES[request.param](live)


async def move(live, player, board, seat):
    if "Flip" in board.buttons and len(board.components) == 1:
        await live.press(player, board, "Flip")
    elif is_in_play(board):
        await choose(live, player, board, seat)


async def test_a_servers_commands_are_registered_for_servers_alone(live):
    elsewhere = {each["name"] for each in live.discord.commands if each["contexts"] != [0]}
    assert {each["name"] for each in live.discord.commands} - elsewhere >= SERVERS_ONLY
    assert elsewhere >= ANYWHERE


@pytest.mark.parametrize("mode", ["classic", "tactics"])
@pytest.mark.slow
async def test_buttons_alone_play_a_game_a_rematch_and_a_resignation(live, place, mode):
    offer = await live.run(live.ann, "challenge", place, opponent=live.bob, mode=mode)
    assert "Unranked" in offer.text
    assert "/flip" not in offer.text
    board = await live.press(live.bob, offer, "Accept")
    assert "⚠️" not in board.text
    await move(live, live.ann, board, 0)
    await live.stop()
    live.clock.time += TOKENS_DIE
    await live.start()
    await live.wait(0)
    await move(live, live.bob, board, 1)
    while "Resign" in board.buttons:
        await move(live, live.ann, board, 0)
        await move(live, live.bob, board, 1)
    again = await live.press(live.ann, await live.press(live.bob, board, "Rematch"), "Accept")
    question = await live.press(live.bob, again, "Resign")
    assert question.private
    assert "Resign" in again.buttons
    result = await live.press(live.bob, question, "Confirm")
    await live.wait(15)
    assert "Bob resigned" in result.text
    assert not result.private
    assert again.buttons == {}
    games = await live.export("game")
    assert [(each["status"], each["guild_id"], each["ranked"]) for each in games] == [("finished", None, False)] * 2


async def test_the_clock_edits_by_the_newest_token(live, place):
    board = await live.deal(channel=place)
    await live.wait(590)
    await live.press(live.bob, board, "Flip")
    await live.press(live.ann, board, "Flip")
    await live.wait(590)  # by now Accept's token is dead
    await live.press(live.bob, board, "Flip")
    await live.wait(60)
    assert "Round 2" in board.text
    assert place.messages == [board]


@both_databases
async def test_with_no_token_the_game_goes_on_and_the_next_press_tells_what_was_missed(live):
    board = await live.deal(channel=PLACES["a DM"](live), mode="tactics")
    for _ in range(2):
        await live.press(live.bob, board, "Auto")  # which is a first move
    await choose(live, live.ann, board, 0)
    await live.stop()
    live.clock.time += TOKENS_DIE
    await live.start()
    stood_still = board.text
    for seconds in (0, 60, 60, 4.5):
        await live.wait(seconds)
    assert board.text == stood_still
    await choose(live, live.bob, board, 1)
    assert "3 rounds were played meanwhile" in board.text
    assert "Round 3" in board.text
    assert (await live.game())["flipped"] is None
    await choose(live, live.bob, board, 1)
    assert "meanwhile" not in board.text


async def test_a_result_that_nobody_saw_is_found_by_a_command_too(live, place):
    await live.press(live.ann, board := await live.deal(channel=place), "Auto")
    await live.press(live.bob, board, "Auto")
    await live.wait(TOKENS_DIE)
    while (await live.game())["status"] == "playing":
        await live.wait(5)
    assert "Game over" in (await live.run(live.ann, "status", place)).text


async def test_the_bots_own_dm_is_for_playing_alone(live):
    dm = live.discord.dm_with_bot(live.cy)
    board = await live.press(live.cy, await live.run(live.cy, "challenge", dm), "Flip")
    assert "Game over" in (await live.press_and_confirm(live.cy, board, "Auto")).text
    assert "Only you and I" in (await live.run(live.cy, "challenge", dm, opponent=live.bob)).text
    daily = await play_rounds(live, await live.run(live.cy, "daily", dm), (live.cy,))
    assert "Streak: 1 day" in (await live.press(live.cy, daily, "Share")).text
    expected = {"games": "Streak: 1 day", "block": "blocked", "rules": "A round", "privacy": "Your data"}
    for command, text in expected.items():
        assert text in (await live.run(live.cy, command, dm)).text
    listed = (await live.run(live.cy, "help", dm)).text
    assert "`/daily`" in listed
    assert not any(f"`/{each}`" in listed for each in SERVERS_ONLY)
    await live.run(live.cy, "daily")
    assert "#1 Cy" in (await live.run(live.ann, "leaderboard", mode="daily")).text


@both_databases
async def test_records_there_are_of_games_outside_servers_and_show_nobody_elses_chats(live):
    live.cy.install()
    dm = PLACES["a DM"](live)
    other_dm = live.discord.dm(live.ann, live.cy)
    await live.play(live.ann, live.cy, rounds=1)
    game = await live.play(channel=dm, rounds=2)
    assert "Wars won" in (await live.run(live.ann, "stats", other_dm)).text
    assert "hasn't finished" in (await live.run(live.cy, "stats", other_dm)).text
    assert "hasn't finished" in (await live.run(live.bob, "stats")).text
    own = await live.run(live.ann, "history", other_dm)
    assert own.private
    assert "Bob" in own.text
    assert "Cy" not in own.text
    assert "Bob" not in (await live.press(live.ann, own, "Share")).text
    assert "Bob" in (await live.press(live.ann, await live.run(live.ann, "history", dm), "Share")).text
    assert "Share" not in (await live.run(live.ann, "replay", other_dm)).buttons
    assert "Share" in (await live.run(live.ann, "replay", dm)).buttons
    prying = [
        await live.run(live.cy, "history", other_dm, player=live.ann),
        await live.run(live.cy, "replay", other_dm),
        await live.run(live.cy, "replay", other_dm, game=str(match_id(game))),
    ]
    assert not any("Bob" in each.text for each in prying)
    assert (await live.cy.autocomplete(other_dm, "replay", game="")).choices == []


async def test_links_lead_to_the_chat(live, place):
    board = await live.deal(channel=place)
    server = place.guild.id if place.guild else "@me"
    assert f"/channels/{server}/{place.id}/{board.id}" in (await live.run(live.bob, "games")).text


@pytest.mark.parametrize("lacking", [Permission.USE_EXTERNAL_APPS, Permission.SEND_MESSAGES])
async def test_a_challenge_that_discord_hides_says_why_and_is_withdrawn(live, lacking):
    channel = PLACES["a server without the bot"](live)
    channel.deny(lacking, live.ann)
    offer = await live.run(live.ann, "challenge", channel, opponent=live.bob)
    await live.wait(0)
    assert "Nobody else can see this challenge" in offer.text
    assert not offer.buttons
    assert (await live.run(live.ann, "challenge", PLACES["a DM"](live), opponent=live.bob)).pings


async def test_a_hidden_answer_does_not_take_the_live_boards_place(live):
    channel = PLACES["a server without the bot"](live)
    board = await live.deal(channel=channel)
    await live.press(live.bob, board, "Flip")
    channel.deny(Permission.USE_EXTERNAL_APPS, live.ann)
    assert (await live.run(live.ann, "flip", channel)).private
    await live.wait(15)
    assert "Round 1" in board.text
    assert "Flip" in board.buttons
    await live.press(live.ann, await live.run(live.ann, "status", channel), "Flip")
    await live.wait(15)
    assert "Ann flips" in board.text
    assert "Flip" in board.buttons


@both_databases
async def test_only_shard_zero_owns_the_deadlines_and_no_server_is_listed(live, tmp_path):
    await live.deal(channel=live.discord.guild(has_bot=False).channel())
    live.clock.time += 600
    due = [await timers.latest_due(live.db.read(), Shards(3, (shard,)), [], 10) for shard in range(3)]
    assert [{each.guild_id for each in found} for found in due] == [{NO_SERVER}, set(), set()]
    async with live.db.snapshot() as snapshot:
        assert await servers.stored_servers(snapshot) == []
    lines = await live.export()
    async with open_database(tmp_path / "copy.db") as copy:
        await restore(copy, enumerate(lines))
        assert [line async for line in lines_of(copy)] == lines


async def test_a_press_on_a_challenge_that_lapsed_unseen_offers_to_challenge_back(live, place):
    offer = await live.run(live.ann, "challenge", place, opponent=live.bob)
    await live.wait(TOKENS_DIE)
    await live.press(live.bob, offer, "Accept")
    assert "lapsed" in offer.text
    assert list(offer.buttons) == ["Challenge back"]
    back = await live.press(live.bob, offer, "Challenge back")
    assert "Flip" in (await live.press(live.ann, back, "Accept")).buttons


@both_databases
async def test_chats_keep_their_challenges_and_nicknames_to_themselves(live):
    server = live.discord.guild(has_bot=False)
    nick = server.member("Ann", id=live.ann.id)
    nick.install()
    plain = nick.member_json
    nick.member_json = lambda channel: plain(channel) | {"nick": "Nick"}
    board = await live.deal(channel=PLACES["a DM"](live))
    for place in (PLACES["a group"](live), PLACES["a DM"](live)):
        assert "Accept" in (await live.run(live.ann, "challenge", place, opponent=live.bob)).buttons
    await live.run(nick, "rules", server.channel())
    assert "Nick" not in (await live.press(live.bob, board, "Flip")).text


async def test_a_missed_round_is_told_after_a_press_that_settles_none(live):
    board = await live.begin(channel=PLACES["a DM"](live))
    await live.press(live.ann, board, "Flip")
    await live.wait(TOKENS_DIE)
    assert "1 round was played meanwhile" in (await live.press(live.bob, board, "Auto")).text


async def test_resign_is_for_the_players_of_a_game_in_play(live):
    board = await live.deal(channel=PLACES["a group"](live), rounds=1)
    resign = board.buttons["Resign"]
    assert (await live.press(live.cy, board, "Resign")).text == TEXTS.NOT_YOUR_BUTTON
    for player in (live.ann, live.bob):
        await live.press(player, board, "Flip")
    await live.press(live.bob, board, custom_id=resign)
    assert (await live.game())["ending"] == "round_limit"


async def test_a_practice_game_is_hidden_from_the_rest_of_its_chat(live):
    live.bob.install()
    dm = PLACES["a DM"](live)
    board = await live.press(live.ann, await live.run(live.ann, "challenge", dm, opponent=live.discord.bot), "Flip")
    await live.press(live.ann, board, "Auto")
    assert (await live.run(live.bob, "replay", dm, game=str(match_id(board)))).text == TEXTS.UNKNOWN_GAME


async def test_a_daily_deal_there_is_noted_for_no_ranking(live):
    await live.run(live.ann, "daily", PLACES["a DM"](live))
    [download] = (await live.press(live.ann, await live.run(live.ann, "privacy"), "Download")).files.values()
    assert json.loads(download)["daily_visits"] == []
