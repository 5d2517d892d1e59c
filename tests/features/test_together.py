"""Where threads, private games, tournaments, blocks and bans meet."""

import asyncio
from dataclasses import replace

import pytest

from bot.core.clock import DAY
from bot.core.places import Place
from bot.core.settings import Settings
from bot.games import lifecycle
from tests.standin import BOT_PERMISSIONS, Permission
from tests.support.boards import rest, with_buttons
from tests.support.brackets import run_to_the_end, sign_up, start
from tests.support.decks import CHALLENGER_WINS, LONG_GAME
from tests.support.texts import TEXTS


async def practice(live, member, *labels, channel=None):
    board = await live.run(member, "challenge", channel, opponent=live.discord.bot)
    for label in labels:
        await live.press(member, board, label)
    return board


async def public_practice(live, monkeypatch):
    """As the release began them."""
    new_challenge = lifecycle.new_challenge

    async def as_released(*args, **kwargs):
        made = await new_challenge(*args, **kwargs)
        return replace(made, place=Place(live.guild.id, live.channel.id, "en-US", Settings()))

    with monkeypatch.context() as patch:
        patch.setattr(lifecycle, "new_challenge", as_released)
        return await practice(live, live.ann, "Flip")


async def test_rematch_on_a_public_practice_board_keeps_the_private_game_private(live, rig, monkeypatch):
    rig(CHALLENGER_WINS, LONG_GAME)
    old = await public_practice(live, monkeypatch)
    await practice(live, live.ann, "Flip")
    before = old.text
    answer = await live.press(live.ann, old, "Rematch")
    await live.run(live.ann, "flip")
    await rest(live)
    assert (answer.private, old.text) == (True, before)


async def test_a_private_game_is_not_shown_to_the_server_without_share(live):
    await live.win(live.cy, live.bob)
    await live.wait(1)
    await practice(live, live.ann, "Flip", "Auto")
    replay, history = await live.run(live.bob, "replay"), await live.run(live.bob, "history", player=live.ann)
    choices = (await live.mod.autocomplete(live.channel, "moderate void", game="")).choices
    assert ("Ann" in replay.text, "Practice" in history.text, len(choices)) == (False, False, 1)


@pytest.mark.parametrize("command", ["flip", "resign"])
async def test_a_tournament_player_with_a_practice_game_is_pointed_to_their_thread(live, rig, command):
    rig(LONG_GAME)
    await practice(live, live.ann, "Flip")
    await start(live, 2)
    await rest(live)
    answer = await live.run(live.ann, command)
    assert str(live.channel.threads[0].id) in answer.text


async def test_the_offer_does_not_crown_a_win_that_counts_for_nobody(live):
    await live.deal(live.cy, live.mod)
    offer = await live.deal()
    await rest(live)
    await live.run(live.bob, "resign", live.channel.threads[0])
    await rest(live)
    assert "counts for nobody" in offer.text


async def test_a_walkover_does_not_say_that_it_counts(live):
    _, entrants = await start(live, 3)
    await rest(live)
    [playing] = await live.export("game")
    [bye] = [each for key, each in entrants.items() if key not in playing["players"]]
    await live.confirm(live.mod, "moderate ban", player=bye)
    await run_to_the_end(live, entrants)
    history = await live.run(live.mod, "history", player=bye)
    assert ("Walkover" in history.text, "Lost to" in history.text, "resign" in history.text) == (True, False, False)


async def test_a_banned_opener_cannot_start(live):
    message, _ = await sign_up(live, 3)
    await live.confirm(live.mod, "moderate ban", player=live.ann)
    answer = await live.press(live.ann, message, "Start")
    assert answer.private


async def test_resigning_practice_says_nothing_counts(live, rig):
    rig(LONG_GAME)
    await practice(live, live.ann, "Flip")
    answer = await live.run(live.ann, "resign")
    assert "counts" not in answer.text


async def test_a_thread_with_a_sign_up_is_not_archived(live):
    await live.deal(live.cy, live.mod)
    await live.deal()
    await rest(live)
    [thread] = live.channel.threads
    await live.run(live.ann, "tournament", thread)
    await live.run(live.bob, "resign", thread)
    await rest(live)
    assert not thread.archived


async def test_a_tournaments_thread_is_not_archived_over_a_game(live):
    await start(live, 2)
    await rest(live)
    [thread] = live.channel.threads
    offer = await live.run(live.bob, "challenge", thread, opponent=live.cy)
    await live.press(live.cy, offer, "Accept")
    await live.run(live.ann, "resign", thread)
    await live.press(live.cy, offer, "Accept")
    await rest(live)
    assert not thread.archived


async def test_status_shows_the_channels_game_despite_an_unbegun_practice(live):
    await practice(live, live.cy)
    await live.wait(3 * DAY)
    board = await live.deal()
    answer = await live.run(live.cy, "status")
    assert str(board.id) in answer.text


async def test_a_private_game_outlives_its_channel(live, rig):
    rig(LONG_GAME)
    gone = live.guild.channel()
    await practice(live, live.ann, "Flip", channel=gone)
    gone.delete()
    live.discord.fail("POST", "/callback$", code=10062)
    live.ann.slash(live.channel, "flip")
    await asyncio.sleep(0.5)
    await rest(live)
    assert (await live.game())["status"] == "playing"


async def test_no_thread_is_made_where_no_board_can_be_posted(live):
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.EMBED_LINKS
    await live.deal(live.cy, live.mod)
    offer = await live.deal()
    await rest(live)
    assert (offer.private, live.channel.threads) == (True, [])


async def test_flip_in_an_archived_thread_is_answered(live):
    await live.run(live.mod, "settings", threads="always", turn_seconds=86_400)
    await live.deal()
    await rest(live)
    [thread] = live.channel.threads
    thread.archived = True
    board = await live.press(live.ann, thread.messages[0], "Flip")
    await rest(live)
    assert ("Ann flips" in board.text, with_buttons(thread)) == (True, [board])


async def test_a_ban_closes_challenges_as_a_moderators_doing_and_stops_share(live):
    board = await live.press_and_confirm(live.ann, await practice(live, live.ann, "Flip"), "Auto")
    offers = [await live.run(live.cy, "challenge", opponent=live.ann), await live.run(live.ann, "challenge")]
    await live.confirm(live.mod, "moderate ban", player=live.ann)
    await rest(live)
    assert ["A moderator closed" in offer.text for offer in offers] == [True, True]
    assert (await live.press(live.ann, board, "Share")).text == TEXTS.BANNED


async def test_a_block_withdraws_the_blockers_own_challenge_to_that_person(live):
    offer = await live.run(live.bob, "challenge", opponent=live.ann)
    await live.run(live.bob, "block", player=live.ann)
    await rest(live)
    assert "Bob withdrew" in offer.text
