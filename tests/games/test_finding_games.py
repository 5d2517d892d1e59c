"""A command never guesses at the wrong game, one slip destroys nothing, and what is private stays so."""

import pytest

from tests.standin import Permission
from tests.support.boards import rest, until_archived
from tests.support.brackets import sign_up, start
from tests.support.calendar import move_by_export
from tests.support.decks import CHALLENGER_WINS, LONG_GAME
from tests.support.marks import both_databases
from tests.support.tactics import match_id, play_rounds
from tests.support.texts import TEXTS


@pytest.fixture
async def in_thread(live):
    """Ann and Bob's board, in a thread, since two others have the channel."""
    await live.deal(live.cy, live.mod)
    await live.deal()
    await rest(live)
    return live.channel.threads[0].messages[0]


async def practice(live):
    return await live.press(live.ann, await live.run(live.ann, "challenge", opponent=live.discord.bot), "Flip")


async def statuses(live):
    return [game["status"] for game in sorted(await live.export("game"), key=lambda game: int(game["id"]))]


async def test_a_flip_in_the_channel_only_links_to_the_game_in_its_thread(live, in_thread):
    await practice(live)
    await live.run(live.guild.member("Dee"), "challenge")
    before = await live.export()
    answer = await live.run(live.ann, "flip")
    assert (answer.private, f"/{in_thread.id})" in answer.text, await live.export()) == (True, True, before)


async def test_a_flip_in_a_tournaments_channel_links_to_the_pairing(live):
    await start(live, 2)
    await practice(live)
    assert f"/{live.channel.threads[0].id}/" in (await live.run(live.ann, "flip")).text


async def test_one_flip_too_many_only_offers_an_open_challenge(live, rig):
    rig(CHALLENGER_WINS)
    await live.play()
    offer = await live.run(live.cy, "challenge")
    assert "/flip" not in offer.text
    answer = await live.run(live.ann, "flip")
    assert (answer.private, list(answer.buttons), await statuses(live)) == (True, ["Accept"], ["finished"])
    await live.press(live.ann, answer, "Accept")
    await live.wait(0)
    assert (f"/{offer.id})" in answer.text, answer.buttons, "Flip" in offer.buttons) == (True, {}, True)


async def test_status_shows_ones_own_game_before_the_channels(live, in_thread):
    answer = await live.run(live.ann, "status")
    assert (answer.private, "Bob" in answer.text, "Cy" in answer.text) == (True, True, False)
    assert f"/{in_thread.id})" in answer.text


@pytest.mark.parametrize(("choice", "left"), [("1", ["finished", "playing"]), ("2", ["playing", "finished"])])
async def test_resign_asks_which_game_is_meant(live, rig, in_thread, choice, left):
    rig(LONG_GAME)
    await practice(live)
    question = await live.run(live.ann, "resign")
    assert (question.private, await statuses(live)) == (True, ["playing"] * 3)
    await live.press(live.ann, question, f"Confirm {choice}")
    await rest(live)
    assert ((await statuses(live))[1:], "Flip" in in_thread.buttons) == (left, choice == "2")


async def test_a_second_practice_game_offers_both_ways_on(live, rig):
    rig(LONG_GAME)
    await practice(live)
    question = await live.run(live.ann, "challenge", level="general", rounds=45)
    assert (question.private, list(question.buttons)) == (True, ["Confirm new game", "Carry on"])
    await live.press(live.ann, await live.press(live.ann, question, "Confirm"), "Flip")
    games = [(game["status"], game.get("level"), game["round_limit"]) for game in await live.export("game")]
    assert games == [("finished", None, None), ("playing", "general", 45)]


async def test_auto_asks_before_it_plays_a_practice_game_out(live, rig):
    rig(LONG_GAME)
    board = await practice(live)
    question = await live.press(live.ann, board, "Auto")
    assert (question.private, "Flip" in board.buttons, await statuses(live)) == (True, True, ["playing"])


@pytest.mark.parametrize("begin", [sign_up, start])
async def test_entrants_hear_that_their_tournament_is_off(live, begin):
    _, entrants = await begin(live, 3)
    question, second_question = await live.run(live.mod, "end"), await live.run(live.mod, "end")
    assert "3 entrants" in question.text
    await live.press(live.mod, question, "Confirm")
    await rest(live)
    notice = live.channel.messages[-1]
    assert ("called off" in notice.text, notice.pings) == (True, set(map(int, entrants)))
    assert (await live.press(live.mod, second_question, "Confirm")).text == TEXTS.ALREADY_OVER


async def test_a_ban_asks_only_if_it_would_end_a_game_and_the_leaderboard_says_so(live):
    await live.win(live.ann, live.bob)
    assert "is banned" in (await live.run(live.mod, "moderate ban", player=live.ann)).text
    text = (await live.run(live.ann, "leaderboard")).text
    assert ("left off" in text, "no ranked game" in text) == (True, False)


async def test_void_tells_two_games_apart_and_repaints_the_board_and_its_challenge(live, rig, in_thread):
    thread = in_thread.channel
    await live.press(live.ann, in_thread, "Flip")
    await live.run(live.bob, "resign", thread)
    await until_archived(live)
    await live.win(live.ann, live.bob, live.guild.channel())
    await live.win(live.ann, live.bob, live.guild.channel())
    choices = (await live.mod.autocomplete(live.channel, "moderate void", game="ann")).choices
    assert len({choice["name"] for choice in choices}) == 3
    await live.confirm(live.mod, "moderate void", game=choices[-1]["value"])
    await rest(live)
    for message in (thread.messages[-1], live.channel.by_id[thread.id]):
        assert "An admin voided this game" in message.text


@both_databases
async def test_a_practice_game_is_private_until_its_player_shares_it(live, tmp_path):
    board = await live.press_and_confirm(live.ann, await practice(live), "Auto")
    game = str(match_id(board))
    for command, options in (("history", {}), ("replay", {}), ("replay", {"game": game})):
        assert (await live.run(live.ann, command, **options)).private
    for command in ("replay", "moderate void"):
        assert (await live.run(live.mod, command, game=game)).text == TEXTS.UNKNOWN_GAME
    assert live.channel.messages == []
    await live.press(live.ann, board, "Share")
    await move_by_export(live, tmp_path / "moved.db")
    assert "Replay" in (await live.run(live.bob, "replay", game=game)).text


async def test_a_daily_deal_that_was_not_shared_stays_private_after_its_day(live):
    board = await play_rounds(live, await live.run(live.ann, "daily"), (live.ann,))
    await live.wait(2 * 86_400)
    assert (await live.run(live.bob, "replay", game=str(match_id(board)))).text == TEXTS.UNKNOWN_GAME


@both_databases
async def test_a_token_is_deleted_once_it_has_expired(live):
    async def stored_tokens():
        await live.bot.scheduler.forget_old()
        return sum(
            messages.count('"token"')
            for (messages,) in await live.db.backend.fetch("SELECT messages FROM live_messages")
        )

    await live.run(live.ann, "tournament")
    await practice(live)
    assert await stored_tokens() == 2
    await live.wait(15 * 60)
    assert await stored_tokens() == 0


@pytest.mark.parametrize("who", ["ann", "bob"])
async def test_no_thread_is_made_that_a_player_cannot_use(live, who):
    live.channel.deny(Permission.SEND_MESSAGES_IN_THREADS, getattr(live, who))
    await live.run(live.mod, "settings", threads="always")
    assert "Flip" in (await live.deal()).buttons
    assert (await live.deal()).text == TEXTS.PLAYER_LACKS_THREADS
    assert live.channel.threads == []


@both_databases
async def test_an_entrant_who_cannot_use_threads_plays_in_the_channel(live, tmp_path):
    live.channel.deny(Permission.SEND_MESSAGES_IN_THREADS, live.ann)
    message, _ = await sign_up(live, 4)
    await move_by_export(live, tmp_path / "moved.db")
    await live.press(live.ann, message, "Start")
    await live.wait(0)
    assert (
        len(live.channel.threads),
        live.ann.id in live.channel.messages[-1].pings | live.channel.messages[-2].pings,
    ) == (1, True)


async def test_a_deleted_challenge_does_not_stand_in_the_way_of_the_next(live):
    first = await live.run(live.ann, "challenge", opponent=live.bob)
    assert (await live.run(live.bob, "challenge", opponent=live.ann)).private
    assert "Accept" in first.buttons
    first.delete()
    second = await live.run(live.bob, "challenge", opponent=live.ann)
    assert "Flip" in (await live.press(live.ann, second, "Accept")).buttons
