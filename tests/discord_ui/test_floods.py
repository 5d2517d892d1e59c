"""One person's costly work is bounded, and the bound touches neither their moves nor anybody else."""

import asyncio
from contextlib import asynccontextmanager

from bot.discord_ui.gate import LOOK_UP
from bot.features.privacy import service as privacy
from bot.features.rankings import leaderboards
from tests.standin import until
from tests.support.texts import TEXTS

MOST = LOOK_UP.most_at_once


@asynccontextmanager
async def held_up(live, service, method):
    """Make a service's method wait until the block ends, and yield the calls that have reached it."""
    real = getattr(service, method)
    release = asyncio.Event()
    calls = []

    async def slow(*args):
        calls.append(args)
        await release.wait()
        return await real(*args)

    setattr(service, method, slow)
    try:
        yield calls
    finally:
        setattr(service, method, real)
        release.set()
        await live.settle()


@asynccontextmanager
async def ann_at_her_limit(live):
    async with held_up(live, leaderboards, "standing") as calls:
        under_way = [live.ann.slash(live.channel, "stats") for _ in range(MOST)]
        await until(lambda: len(calls) == MOST)
        yield
    for request in under_way:
        assert "Stats" in request.message.text


async def test_every_look_up_beyond_the_limit_is_refused_at_once_and_works_again_afterwards(live):
    ann = live.ann
    channel = live.channel
    await live.play(rounds=1)
    replay = await live.run(ann, "replay")
    history = await live.run(ann, "history")
    question = await live.press(ann, await live.run(ann, "privacy"), "Erase")
    async with ann_at_her_limit(live):
        asked = [ann.slash(channel, each) for each in ("replay", "leaderboard", "stats")]
        asked += [ann.click(replay, "▶"), ann.click(replay, "Download"), ann.click(history, "1")]
        asked.append(ann.click(question, "Erase"))
        for each in await asyncio.gather(*asked):
            assert each.message.text == TEXTS.STILL_WORKING
            assert each.private
            assert not each.deferred
        assert (await ann.autocomplete(channel, "replay", game="")).choices == []
        assert "Replay" in (await live.bob.slash(channel, "replay")).message.text
    assert "Replay" in (await live.run(ann, "replay")).text
    assert len((await ann.autocomplete(channel, "replay", game="")).choices) == 1


async def test_moves_and_cheap_refusals_are_never_refused_for_it(live):
    ann = live.ann
    bob = live.bob
    channel = live.channel
    async with ann_at_her_limit(live):
        assert (await ann.slash(channel, "flip")).message.text == TEXTS.NO_GAME
        assert (await ann.slash(channel, "stats", player=live.discord.bot)).message.text == TEXTS.BOT_RECORD
        assert not (await ann.slash(live.guild.channel(), "challenge")).private
        board = (await bob.slash(channel, "challenge", opponent=ann)).message
        for label in ("Accept", "Flip", "Auto"):
            assert (await ann.click(board, label)).message is board
        assert not (await ann.slash(channel, "resign")).private


async def test_work_that_ends_in_a_refusal_counts_no_longer(live):
    for _ in range(MOST + 1):
        assert (await live.run(live.ann, "replay")).text == TEXTS.NO_FINISHED_GAME


async def test_a_person_has_one_file_made_at_a_time(live):
    prompt = await live.run(live.ann, "privacy")
    async with held_up(live, privacy, "own_summary") as calls:
        first = live.ann.click(prompt, "Download")
        await until(lambda: calls)
        others = await asyncio.gather(*(live.ann.click(prompt, "Download") for _ in range(50)))
        assert {(each.message.text, each.private) for each in others} == {(TEXTS.FILE_UNDER_WAY, True)}
        assert "History" in (await live.ann.slash(live.channel, "history")).message.text
    assert first.message.files
    assert (await live.press(live.ann, prompt, "Download")).files


async def test_the_files_of_many_people_take_turns(live):
    prompts = {member: await live.run(member, "privacy") for member in (live.ann, live.bob, live.cy, live.mod)}
    async with held_up(live, privacy, "own_summary") as calls:
        clicks = [member.click(prompt, "Download") for member, prompt in prompts.items()]
        await until(lambda: all(each.deferred for each in clicks) and len(calls) >= 2)
        await live.ann.slash(live.channel, "privacy")
        assert len(calls) == 2
    for click in clicks:
        assert click.message.files


async def test_a_bystander_does_not_wait_for_the_end_of_somebody_elses_burst(live):
    burst = [live.ann.slash(live.channel, "privacy") for _ in range(300)]
    bystander = live.bob.slash(live.channel, "privacy")
    await asyncio.gather(*burst, bystander)
    answered_first = [each for each in burst if each.message.id < bystander.message.id]
    assert len(answered_first) < len(burst) / 2
