"""Tactics through the real bot: choosing, keeping the choice secret, and all that it shares with Classic."""

import json
from dataclasses import replace

import pytest

from bot.features.privacy.service import own_games
from bot.games.model.visible import match_view
from bot.games.store import matches
from engine import Card, Level, TacticsRecord
from engine import choose as bots_choice
from engine.opponents import auto_choice
from tests.support.boards import rest, with_buttons
from tests.support.marks import both_databases
from tests.support.stored import open_database, restore, stored_game
from tests.support.tactics import choose, is_in_play, labels, match_id, play_rounds, rows
from tests.support.texts import TEXTS


def decks(north, south):
    return tuple(tuple(map(Card.parse, deck.split())) for deck in (north, south))


WORKED = decks("AS 9H 6D 2C 3H 4S JD 8C 7S 5C 5D QH", "KC QD 9S 5H 2D 10H 3C 7D 8H JS QS KD")


async def practice(live, **options):
    offer = await live.run(live.ann, "challenge", opponent=live.discord.bot, mode="tactics", **options)
    return await live.press(live.ann, offer, "Flip")


async def test_the_board_has_a_row_for_each_hand_and_says_what_they_do(live, rig):
    rig(WORKED)
    board = await live.deal(mode="tactics")
    assert labels(board) == [["A♠", "9♥", "6♦", "2♣"], ["K♣", "Q♦", "9♠", "5♥"], ["Auto", "Details"]]
    assert [row[0]["emoji"]["name"] for row in rows(board)[:2]] == ["🔵", "🔶"]
    assert [each for each in ("Most cards after 40 rounds", "Both: **tap to keep**") if each not in board.text] == []


@pytest.mark.parametrize(
    ("north", "south", "told"),
    [
        (0, 3, ["Ann wins **29** to **20** and takes"]),
        (0, 2, ["Bob wins **30** to **17**"]),
        (3, 2, ["Bob wins **30** to **29**"]),
    ],
)
async def test_the_worked_choice(live, rig, north, south, told):
    live.watches_interludes = False
    rig(WORKED)
    board = await live.deal(mode="tactics")
    kept = labels(board)[0][north], labels(board)[1][south]
    await choose(live, live.bob, board, 1, south)
    await choose(live, live.ann, board, 0, north)
    [line] = [line for line in board.text.splitlines() if "kept" in line]
    for card in kept:
        assert card in line
    for words in told:
        assert words in board.text


async def test_nothing_that_anybody_can_see_depends_on_what_was_chosen(live):
    board = await live.deal(mode="tactics")
    fresh = await stored_game(live.db, match_id(board))
    seen = []
    for place in range(4):
        stored = await stored_game(live.db, fresh.id)
        async with live.db.transaction() as tx:
            await matches.save(tx, replace(fresh, version=stored.version))
        await choose(live, live.ann, board, 0, place)
        shown = [board, await live.press(live.bob, board, "Details"), await live.run(live.cy, "status")]
        shown.append(await live.run(live.bob, "games"))
        downloads = [[game async for game in own_games(live.db.read(), each.id, 0)] for each in (live.ann, live.bob)]
        seen.append(([(each.text, each.components, each.files) for each in shown], downloads))
    assert "has chosen" in board.text
    assert seen == [seen[0]] * 4


async def test_a_second_press_is_told_in_private_what_was_chosen(live, rig):
    rig(WORKED)
    board = await live.deal(mode="tactics")
    await choose(live, live.ann, board, 0, 2)
    told = await choose(live, live.ann, board, 0, 0)
    assert told.private
    assert "keeping `6♦" in told.text
    await choose(live, live.bob, board, 1, 0)
    assert (await live.game())["reserves"] == [[2, 0]]


async def test_only_your_own_row_is_yours(live):
    board = await live.deal(mode="tactics")
    assert "your opponent's hand" in (await choose(live, live.ann, board, 1)).text
    assert "two players" in (await choose(live, live.cy, board, 0)).text
    for odd in ("hold:{}:1:0:4", "hold:{}:1:0:-1", "flip_row:{}:1:0"):
        assert (await live.press(live.ann, board, custom_id="cw:" + odd.format(match_id(board)))).private
    assert (await live.game())["flipped"] is None


async def test_a_press_for_a_round_that_is_over_chooses_nothing(live):
    board = await live.deal(mode="tactics")
    stale = rows(board)[0][0]["custom_id"]
    await play_rounds(live, board, (live.ann, live.bob), 1)
    await live.press(live.ann, board, custom_id=stale)
    assert (await live.game())["flipped"] is None


async def test_a_typed_flip_accepts_and_then_only_brings_the_board_down(live):
    await live.run(live.ann, "challenge", opponent=live.bob, mode="tactics")
    for player in (live.bob, live.ann, live.bob):
        board = await live.run(player, "flip")
        await rest(live)
        assert with_buttons(live.channel) == [board]
    game = await live.game()
    assert game["flipped"] is None
    assert game["rounds_played"] == 0


async def test_a_typed_flip_does_not_take_an_open_challenge_to_tactics(live):
    offer = await live.run(live.ann, "challenge", mode="tactics")
    assert "/flip" not in offer.text
    assert (await live.run(live.bob, "flip")).private
    assert is_in_play(await live.press(live.bob, offer, "Accept"))


@pytest.mark.parametrize("typed", [False, True])
async def test_a_deck_of_three_flips(live, rig, typed):
    rig(decks("AS KH QD", "2C 3D 4S 5H 6H 7H 8H 9H"))
    board = await live.deal(mode="tactics")
    assert labels(board)[0] == ["Flip"]
    assert "your opponent's hand" in (await choose(live, live.bob, board, 0)).text
    board = await (live.run(live.ann, "flip") if typed else choose(live, live.ann, board, 0))
    await choose(live, live.bob, board, 1, 3)
    assert (await live.game())["reserves"] == [[None, 3]]
    assert "kept 🔶\u00a0`5♥" in board.text


@both_databases
@pytest.mark.slow
async def test_a_whole_game_across_a_restart_between_two_choices(live):
    board = await live.deal(mode="tactics")
    await choose(live, live.ann, board, 0, 3)
    await live.restart()
    await choose(live, live.bob, board, 1, 1)
    await play_rounds(live, board, (live.ann, live.bob))
    game = await live.game()
    assert game["format"] == 2
    assert game["reserves"][0] == [3, 1]
    assert TacticsRecord.from_json(game).replay().outcome.winner == game["winner"]
    assert labels(board) == [["Details", "Review", "Rematch"]]

    replay = await live.press(live.ann, await live.run(live.ann, "replay"), "▶")
    assert "kept" in replay.text
    [file] = (await live.press(live.cy, replay, "Download")).files.values()
    assert TacticsRecord.from_json(json.loads(file)).replay().outcome.winner == game["winner"]
    assert "Tactics" in (await live.run(live.ann, "history")).text
    assert is_in_play(await live.press(live.bob, await live.press(live.ann, board, "Rematch"), "Accept"))


async def test_the_clock_keeps_one_of_the_two_highest_and_a_tap_takes_over(live, rig):
    rig(WORKED)
    board = await live.deal(mode="tactics")
    for _ in range(2):
        await live.press(live.bob, board, "Auto")  # which is a first move
    await choose(live, live.ann, board, 0, 3)
    await live.wait(60)
    game = await live.game()
    assert game["reserves"] in ([[3, 0]], [[3, 1]])
    assert "🔶 is on Auto" in board.text
    assert "tap a card" in live.channel.messages[-1].text
    await choose(live, live.bob, board, 1)
    assert (await live.game())["auto"] == [False, False]


async def test_a_choice_stands_when_its_player_goes_on_auto(live, rig):
    rig(WORKED)
    board = await live.deal(mode="tactics")
    await choose(live, live.ann, board, 0, 3)
    await live.press(live.ann, board, "Auto")
    await live.press(live.bob, board, "Auto")
    assert (await live.game())["reserves"][0][0] == 3


@pytest.mark.parametrize("level", [None, *Level])
async def test_the_bot_plays_at_its_level_from_the_games_secret(live, level):
    board = await practice(live, **({"level": level.value} if level else {}))
    assert board.private
    assert [len(row) for row in rows(board)] == [4, 2]
    assert ("will keep" in board.text) == (level in (None, Level.CAPTAIN))
    await play_rounds(live, board, (live.ann,))
    record = TacticsRecord.from_json(await live.game())
    for game, (_, theirs) in zip(record.replay().games, record.reserves, strict=False):
        assert theirs == bots_choice(level or Level.CAPTAIN, game, 1, record.secret)
    assert (level or "captain").title() in (await live.press(live.ann, board, "Share")).text


async def test_a_level_alone_means_tactics_against_the_bot_and_a_clash_is_refused(live):
    assert "The General" in (await live.run(live.ann, "challenge", level="general")).text
    assert "pick me" in (await live.run(live.cy, "challenge", opponent=live.bob, level="general")).text
    assert "pick Tactics" in (await live.run(live.cy, "challenge", mode="classic", level="general")).text


@pytest.mark.slow
async def test_a_tournament_deals_tactics_in_its_threads(live):
    sign_up = await live.run(live.ann, "tournament", mode="tactics")
    assert "Tactics" in sign_up.text
    await live.press(live.bob, sign_up, "Join")
    await live.press(live.ann, sign_up, "Start")
    await live.wait(1)
    [board] = with_buttons(live.channel.threads[0])
    by_id = {str(each.id): each for each in (live.ann, live.bob)}
    players = [by_id[each] for each in (await live.game())["players"]]
    await play_rounds(live, board, players, 1)
    assert "Final" in board.text
    assert "Round 1: " in board.text
    await play_rounds(live, board, players)
    await rest(live)
    assert "is the champion" in sign_up.text
    assert "Rating" in board.text
    assert (await live.export("tournament"))[0]["mode"] == "tactics"


@both_databases
async def test_a_game_with_a_choice_waiting_comes_back_from_an_export(live, tmp_path):
    board = await live.deal(mode="tactics")
    await live.press(live.bob, board, "Auto")
    await choose(live, live.ann, board, 0)
    await live.press(live.bob, board, "Auto")
    await choose(live, live.ann, board, 0, 2)
    before = await stored_game(live.db, match_id(board))
    async with open_database(tmp_path / "copy.db") as copy:
        await restore(copy, enumerate(await live.export()))
        after = await stored_game(copy, before.id)
    assert after.play == before.play
    assert after.play.waiting == (0, 2)
    assert after.terms == before.terms


async def test_a_flip_button_does_not_move_in_tactics(live):
    board = await live.deal(mode="tactics")
    await live.press(live.ann, board, custom_id=f"cw:flip:{match_id(board)}:1")
    assert (await live.game())["flipped"] is None


async def test_a_view_holds_no_card_beyond_the_open_hands(live):
    board = await live.deal(mode="tactics")
    await choose(live, live.ann, board, 0)
    assert match_view(await stored_game(live.db, match_id(board))).flipped_cards == ()
    await live.end()
    assert match_view(await stored_game(live.db, match_id(board))).hands == ((), ())


async def test_autos_choices_follow_from_the_games_secret(live):
    await live.press(live.ann, await practice(live), "Auto")
    record = TacticsRecord.from_json(await live.game())
    for game, (own, _) in zip(record.replay().games, record.reserves, strict=False):
        assert own == auto_choice(game, 0, record.secret)


async def test_only_its_player_shares_a_practice_game_and_only_once_it_is_over(live):
    board = await practice(live)
    public = await live.run(live.bob, "leaderboard")
    share = f"cw:share:{match_id(board)}"
    assert (await live.press(live.ann, board, custom_id=share)).text == TEXTS.NOT_YOUR_BUTTON
    await live.press_and_confirm(live.ann, board, "Auto")
    assert (await live.press(live.bob, public, custom_id=share)).text == TEXTS.CHALLENGE_CLOSED


async def test_games_lists_a_practice_game_only_on_its_own_server(live):
    await practice(live)
    assert "Your practice game" in (await live.run(live.ann, "games")).text
    assert "Your practice game" not in (await live.run(live.ann, "games", live.discord.guild().channel())).text


async def test_there_is_no_review_while_the_game_is_on(live):
    board = await play_rounds(live, await live.deal(mode="tactics"), (live.ann, live.bob), 1)
    assert (await live.press(live.ann, board, custom_id=f"cw:review:{match_id(board)}")).text == TEXTS.OUTDATED
