"""A block, a ping and an open challenge each count for the people concerned, and for nobody else."""

from bot.games.store.barriers import PING_SECONDS
from tests.standin import Permission


async def blocks(live):
    return {(int(line["user_id"]), int(line["blocked_id"])) for line in await live.export("block")}


async def open_offers(live):
    return [[int(each) for each in line["players"] if each] for line in await live.export("offer")]


async def pings(live, challenger, opponent):
    """Post a challenge, withdraw it, and return whether it pinged anybody."""
    offer = await live.run(challenger, "challenge", opponent=opponent)
    await live.press(challenger, offer, "Withdraw")
    return bool(offer.pings)


async def test_a_full_list_of_blocks_leaves_room_for_everybody(live, monkeypatch):
    monkeypatch.setattr("bot.features.blocks.service.MOST_BLOCKS", 1)
    await live.run(live.bob, "block", player=live.ann)
    await live.press(live.bob, await live.run(live.bob, "block"), "Block everybody")
    assert await blocks(live) == {(live.bob.id, live.ann.id), (live.bob.id, 0)}


async def test_a_block_ends_no_game_in_play(live):
    await live.deal()
    await live.run(live.bob, "block", player=live.ann)
    assert (await live.game())["status"] == "playing"


async def test_a_block_declines_only_that_persons_challenge(live):
    for challenger in (live.ann, live.cy):
        await live.run(challenger, "challenge", opponent=live.bob)
    await live.run(live.bob, "block", player=live.ann)
    assert await open_offers(live) == [[live.cy.id, live.bob.id]]


async def test_blocking_everybody_declines_what_was_received_and_keeps_what_was_made(live):
    await live.run(live.ann, "challenge", opponent=live.bob)
    await live.run(live.bob, "challenge", opponent=live.cy)
    await live.press(live.bob, await live.run(live.bob, "block"), "Block everybody")
    assert await open_offers(live) == [[live.bob.id, live.cy.id]]


async def test_lifting_a_block_lifts_no_other(live):
    for blocker, blocked in ((live.bob, live.ann), (live.bob, live.cy), (live.cy, live.ann), (live.bob, live.ann)):
        await live.run(blocker, "block", player=blocked)
    assert await blocks(live) == {(live.bob.id, live.cy.id), (live.cy.id, live.ann.id)}


async def test_one_challengers_ping_does_not_silence_anothers(live):
    assert await pings(live, live.ann, live.bob)
    assert await pings(live, live.cy, live.bob)


async def test_an_accepted_challenge_gives_back_only_its_own_ping(live):
    pairs = (live.ann, live.cy), (live.cy, live.bob)
    for pair in pairs:
        await pings(live, *pair)
    await live.deal(live.ann, live.bob)
    assert [await pings(live, *pair) for pair in pairs] == [False, False]


async def test_a_second_ping_starts_the_ten_minutes_again(live):
    await pings(live, live.ann, live.bob)
    live.clock.time += PING_SECONDS
    assert await pings(live, live.ann, live.bob)
    assert not await pings(live, live.ann, live.bob)


async def test_a_hidden_challenge_that_pinged_nobody_gives_no_ping_back(live):
    live.discord.user_install = True
    live.ann.install()
    await live.restart()  # to register the commands for user installs
    hiding = live.discord.guild(has_bot=False).channel()
    hiding.deny(Permission.USE_EXTERNAL_APPS, live.ann)
    await pings(live, live.ann, live.bob)
    await live.run(live.ann, "challenge", hiding, opponent=live.bob)
    assert not await pings(live, live.ann, live.bob)


async def test_the_limit_on_open_challenges_is_each_persons_own(live, monkeypatch):
    monkeypatch.setattr("bot.games.service.challenging.MOST_OPEN_CHALLENGES", 1)
    for rounds, challenger in enumerate((live.ann, live.ann, live.bob), 1):
        await live.run(challenger, "challenge", rounds=rounds)
    assert await open_offers(live) == [[live.ann.id], [live.bob.id]]
