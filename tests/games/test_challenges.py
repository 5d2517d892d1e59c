"""Nobody is put into a game, or taken out of a tournament, by a press or a command that did not mean it."""

import asyncio

import pytest

from tests.support.boards import rest
from tests.support.decks import CHALLENGER_WINS
from tests.support.marks import both_databases


async def statuses(live):
    return [game["status"] for game in await live.export("game")]


async def test_a_typed_flip_does_not_accept_ones_own_challenge(live):
    await live.run(live.ann, "challenge")
    await live.run(live.ann, "flip")
    assert await statuses(live) == []


async def test_a_withdrawn_challenge_cannot_be_accepted(live):
    offer = await live.run(live.ann, "challenge")
    accept = offer.buttons["Accept"]
    await live.press(live.ann, offer, "Withdraw")
    await live.press(live.bob, offer, custom_id=accept)
    assert await statuses(live) == []


async def test_an_erased_player_gets_no_rematch(live):
    result = await live.win(live.ann, live.bob)
    await live.erase_id(live.bob.id)
    await live.press(live.ann, result, "Rematch")
    assert await live.export("offer") == []


async def test_pressing_rematch_twice_does_not_accept_it(live):
    result = await live.win(live.ann, live.bob)
    for _ in range(2):
        await live.press(live.ann, result, "Rematch")
    assert await statuses(live) == ["finished"]


@pytest.mark.parametrize("how", ["on other terms", "in another channel", "lapsed"])
async def test_rematch_accepts_no_challenge_but_the_same_game_again(live, how):
    result = await live.win(live.ann, live.bob)
    options = {"on other terms": {"rounds": 5}, "in another channel": {"channel": live.guild.channel()}}
    await live.run(live.bob, "challenge", opponent=live.ann, **options.get(how, {}))
    if how == "lapsed":
        live.clock.time += 3600
    await live.press(live.ann, result, "Rematch")
    assert await statuses(live) == ["finished"]


async def test_a_sign_up_closes_on_time_though_the_scheduler_is_behind(live):
    sign_up = await live.run(live.ann, "tournament")
    live.clock.time += 24 * 3600
    await live.press(live.bob, sign_up, "Join")
    assert [each["entrants"] for each in await live.export("tournament")] == [[str(live.ann.id)]]


@pytest.mark.parametrize("named", [True, False])
async def test_a_made_up_flip_button_deals_no_challenge(live, named):
    challenge = await live.run(live.ann, "challenge", **({"opponent": live.bob} if named else {}))
    challenge_id = challenge.buttons["Accept"].split(":")[2]
    for member in (live.ann, live.bob):
        assert (await live.press(member, challenge, custom_id=f"cw:flip:{challenge_id}:1")).private
    assert await live.export("game") == []


@both_databases
@pytest.mark.parametrize("at_once", [False, True])
async def test_when_both_press_rematch_the_game_begins(live, rig, at_once):
    rig(CHALLENGER_WINS)
    last = await live.play()
    if at_once:
        await asyncio.gather(live.ann.click(last, "Rematch"), live.bob.click(last, "Rematch"))
    else:
        for player in (live.ann, live.bob):
            await live.press(player, last, "Rematch")
    await rest(live)
    assert [game["status"] for game in await live.export("game")] == ["finished", "playing"]
    assert await live.export("offer") == []
    assert [list(each.buttons)[:1] for each in live.channel.messages[1:] if each.buttons] == [["Flip"]]


async def test_a_deleted_challenge_does_not_stand_in_the_way_of_the_next(live):
    first = await live.run(live.ann, "challenge", opponent=live.bob)
    assert (await live.run(live.bob, "challenge", opponent=live.ann)).private
    assert "Accept" in first.buttons
    first.delete()
    second = await live.run(live.bob, "challenge", opponent=live.ann)
    assert "Flip" in (await live.press(live.ann, second, "Accept")).buttons
