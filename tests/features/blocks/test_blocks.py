"""Blocks, and the limits on challenges and pings that keep a member from being pestered."""

import asyncio

from bot.features.blocks.service import MOST_BLOCKS
from tests.support.boards import rest
from tests.support.marks import both_databases
from tests.support.stored import restore
from tests.support.texts import TEXTS

NOT_TAKING = TEXTS.NOT_TAKING_CHALLENGES


@both_databases
async def test_a_pair_has_one_open_challenge_on_a_server(live):
    asked = [live.ann.slash(live.guild.channel(), "challenge", opponent=live.bob) for _ in range(3)]
    asked += [live.bob.slash(live.guild.channel(), "challenge", opponent=live.ann) for _ in range(3)]
    [offer] = [each.message for each in await asyncio.gather(*asked) if not each.private]
    await live.settle()
    for player, opponent in ((live.ann, live.bob), (live.bob, live.ann)):
        assert f"/{offer.id})" in (await live.run(player, "challenge", opponent=opponent)).text
    assert not (await live.run(live.ann, "challenge", live.discord.guild().channel(), opponent=live.bob)).private


async def test_whoever_challenges_back_is_told_to_accept(live):
    await live.run(live.ann, "challenge", opponent=live.bob)
    again = await live.run(live.ann, "challenge", opponent=live.bob)
    back = await live.run(live.bob, "challenge", opponent=live.ann)
    assert "press Accept" not in again.text
    assert "press Accept" in back.text
    assert list(again.buttons) == list(back.buttons) == ["Close that challenge"]


@both_databases
async def test_however_it_is_tried_one_person_is_pinged_once_in_ten_minutes(live):
    async def pings(channel=None, answer=None):
        offer = await live.run(live.ann, "challenge", channel, opponent=live.bob)
        await live.press(*(answer or (live.ann, offer, "Withdraw")))
        return offer.pings

    result = await live.win(live.ann, live.bob)
    assert await pings() == {live.bob.id}
    assert await pings() == await pings(live.discord.guild().channel()) == set()
    rematch = await live.press(live.ann, result, "Rematch")
    await live.press(live.bob, rematch, "Decline")
    await live.erase_id(live.ann.id)
    await live.wait(599)
    assert rematch.pings == await pings() == set()
    await live.wait(1)
    assert await pings() == {live.bob.id}


async def test_unanswered_challenges_ping_five_people_in_all(live):
    others = [live.guild.member(f"Player {number}") for number in range(7)]
    offers = [await live.run(live.ann, "challenge", opponent=each) for each in others[:6]]
    assert [len(offer.pings) for offer in offers] == [1] * 5 + [0]
    await live.press(others[0], offers[0], "Accept")
    assert (await live.run(live.ann, "challenge", opponent=others[6])).pings == {others[6].id}


@both_databases
async def test_a_block_holds_on_every_server_until_it_is_lifted(live):
    result = await live.win(live.ann, live.bob)
    pending = await live.run(live.ann, "challenge", opponent=live.bob)
    listed = await live.run(live.bob, "block", player=live.ann)
    assert listed.private
    assert "Ann" in listed.content
    assert listed.pings == set()
    await live.wait(0)
    assert not pending.buttons
    await live.erase_id(live.cy.id)
    abroad = await live.run(live.ann, "challenge", live.discord.guild().channel(), opponent=live.bob)
    rematch = await live.press(live.ann, result, "Rematch")
    for refusal in (abroad, rematch):
        assert refusal.text == NOT_TAKING
        assert refusal.private
    assert not (await live.run(live.cy, "challenge", opponent=live.bob)).private
    assert "haven't blocked anyone" in (await live.run(live.bob, "block", player=live.ann)).text
    assert not (await live.run(live.ann, "challenge", opponent=live.bob)).private


async def test_blocking_everybody(live):
    listed = await live.run(live.bob, "block")
    assert await live.export("block") == []
    for _ in range(2):
        await live.press(live.bob, listed, custom_id="cw:block_everybody:1")
    assert "from everybody" in listed.text
    assert (await live.run(live.cy, "challenge", opponent=live.bob)).text == NOT_TAKING
    assert "Flip" in (await live.deal(live.bob, live.cy)).buttons
    await live.press(live.bob, listed, "Allow")
    assert await live.export("block") == []


async def test_a_block_covers_open_challenges(live):
    await live.run(live.bob, "block", player=live.ann)
    offer = await live.run(live.bob, "challenge")
    assert (await live.press(live.ann, offer, "Accept")).text == NOT_TAKING
    assert (await live.run(live.ann, "flip")).private
    await live.run(live.ann, "challenge", channel := live.guild.channel())
    assert (await live.run(live.bob, "flip", channel)).private
    assert await live.export("game") == []


async def test_erasure_drops_ones_own_blocks_and_lifts_nobody_elses(live, tmp_path):
    await live.run(live.bob, "block", player=live.ann)
    await live.run(live.ann, "block")
    await live.erase_id(live.ann.id)
    lines = await live.export()
    live.address = tmp_path / "new.db"
    await live.restart()
    await restore(live.db, enumerate(lines))
    assert (await live.run(live.ann, "challenge", opponent=live.bob)).text == NOT_TAKING
    assert not (await live.run(live.cy, "challenge", opponent=live.ann)).private


async def test_blocks_have_limits(live):
    for player in (live.bob, live.discord.bot):
        assert (await live.run(live.bob, "block", player=player)).text == TEXTS.CANNOT_BLOCK
    for number in range(MOST_BLOCKS + 1):
        answer = await live.run(live.bob, "block", player=live.guild.member(f"Pest {number}"))
    assert answer.text == TEXTS.TOO_MANY_BLOCKS.format(most=MOST_BLOCKS)


async def test_end_clears_the_open_challenges(live):
    board = await live.deal()
    offers = [await live.run(live.cy, "challenge"), await live.run(live.cy, "challenge", opponent=live.ann)]
    assert "called off" in (await live.end()).text
    offers.append(await live.run(live.ann, "challenge"))
    assert "Mod closed 1 challenge." in (await live.run(live.mod, "end")).text
    await live.wait(1)
    assert "Flip" not in board.buttons
    assert not any(each.buttons for each in offers)
    assert (await live.run(live.mod, "end")).text == TEXTS.NOTHING_TO_END


async def test_a_block_withdraws_the_blockers_own_challenge_to_that_person(live):
    offer = await live.run(live.bob, "challenge", opponent=live.ann)
    await live.run(live.bob, "block", player=live.ann)
    await rest(live)
    assert "Bob withdrew" in offer.text
