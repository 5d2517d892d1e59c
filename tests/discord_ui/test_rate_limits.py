"""Discord's rate limits at their real size, and requests that get no answer."""

import asyncio
import re

import pytest

from bot.core.post import Post
from bot.core.wording import Wording
from bot.discord_ui.sending import delivery
from bot.discord_ui.sending.errors import ErrorKind, SendFailed
from tests.standin import until
from tests.standin.errors import RateLimited
from tests.support.texts import TEXTS

NEW_THREAD = "POST", "/threads$"
ENGLISH = Wording("en-US")


@pytest.fixture
async def real_threads(live, monkeypatch):
    """Limit new threads to Discord's fifty in five minutes, by the test's clock.

    That clock skips the bot's pacing, so the other limits stay off.
    """
    live.discord.follow(live.clock)
    monkeypatch.setattr("bot.discord_ui.sending.rate_limits.monotonic", live.discord.clock.now)
    rate_limits = live.discord.rate_limits
    real = rate_limits.limits["create_thread"]
    rate_limits.limits["create_thread"] = real._replace(seconds=real.seconds * rate_limits.speed)


@pytest.fixture
async def busy(live):
    await live.run(live.mod, "settings", pictures=False)
    await live.deal(live.cy, live.mod)


async def challenges(live, count):
    """Post challenges between new members, and return each with the member who may accept it."""
    pairs = [(live.guild.member("North"), live.guild.member("South")) for _ in range(count)]
    return [(await live.run(north, "challenge", opponent=south), south) for north, south in pairs]


async def accept_together(live, offers):
    """Accept all the challenges at once, and return the refusals by challenge."""
    clicks = [south.click(offer, "Accept") for offer, south in offers]
    await asyncio.gather(*clicks)
    await live.settle()
    answers = {each: click.messages[-1] for each, click in zip(offers, clicks, strict=True)}
    return {each: answer for each, answer in answers.items() if answer.private}


async def use_up_threads(live, channel, count=50):
    for _ in range(count):
        await open_thread(live, channel)


async def open_thread(live, channel):
    starter = channel.post({"content": "A game"}, {})
    await live.bot.channels.open_thread(channel.id, starter.id, lambda words: "A game", ENGLISH)


async def send(live, text):
    await live.bot.channels.send(live.channel.id, lambda words: Post(text), ENGLISH, once=text)


def thread_statuses(live):
    return [each.status for each in live.own_requests() if each.path.endswith("/threads")]


def moments(message):
    return [int(each) for each in re.findall(r"<t:(\d+):R>", message.text)]


async def test_a_cup_of_eight_deals_its_first_round_at_once(live):
    live.discord.rate_limits.speed = 1
    sign_up = await live.run(live.ann, "tournament")
    for number in range(7):
        await live.press(live.guild.member(f"Player {number}"), sign_up, "Join")
    await live.press(live.ann, sign_up, "Start")
    await live.wait(0)
    assert len(live.channel.threads) == 4
    for thread in live.channel.threads:
        assert "Flip" in thread.messages[0].buttons


async def test_fifty_threads_come_at_once_and_the_rest_are_told_when(live, real_threads, busy):
    refused = await accept_together(live, await challenges(live, 60))
    assert len(live.channel.threads) == 50
    assert len(refused) == 10
    assert thread_statuses(live) == [200] * 50
    for answer in refused.values():
        again, lapses = moments(answer)
        assert answer.text == TEXTS.THREADS_USED_UP.format(again=again, lapses=lapses)
        assert answer.private
        assert live.clock.now() < again <= live.clock.now() + 301
        assert lapses == live.clock.now() + 900

    live.clock.time = again
    assert await accept_together(live, list(refused)) == {}
    assert len(live.channel.threads) == 60


async def test_an_empty_bucket_fails_with_no_request_even_in_its_last_seconds(live, real_threads):
    await use_up_threads(live, live.channel)
    before = len(live.discord.requests)
    await live.wait(286)
    for _ in range(2):
        with pytest.raises(SendFailed) as failed:
            await open_thread(live, live.channel)
        assert failed.value.kind == ErrorKind.PASSING
        assert len(live.discord.requests) == before
    await open_thread(live, live.guild.channel())


@pytest.mark.parametrize("unknown", ["spent before a restart", "shared by all channels"])
async def test_a_limit_that_the_bot_could_not_know_of_costs_one_refused_request(live, real_threads, busy, unknown):
    if unknown == "spent before a restart":
        await use_up_threads(live, live.channel)
        await live.restart()
    else:
        limits = live.discord.rate_limits.limits
        limits["create_thread"] = limits["create_thread"]._replace(per=None)
        await use_up_threads(live, live.guild.channel())
    refused = await accept_together(live, await challenges(live, 8))
    assert len(refused) == 8
    for answer in refused.values():
        assert "no more just now" in answer.text
    assert thread_statuses(live)[50:] == [429]


async def test_nobody_is_told_to_accept_after_the_challenge_has_lapsed(live, real_threads, busy):
    offer = await live.run(live.ann, "challenge", opponent=live.bob)
    lapses = int(live.clock.now()) + 900
    live.clock.time += 700
    await use_up_threads(live, live.channel)
    assert (await live.press(live.bob, offer, "Accept")).text == TEXTS.NO_ROOM.format(lapses=lapses)


async def test_with_no_thread_to_be_had_a_free_channel_takes_the_game(live, real_threads):
    await live.run(live.mod, "settings", threads="always")
    await use_up_threads(live, live.channel)
    assert "Flip" in (await live.deal()).buttons


@pytest.mark.parametrize(("pace", "seconds"), [("live", 900), ("slow", 3 * 86_400)])
@pytest.mark.parametrize("landed", [False, True])
async def test_a_passing_fault_is_not_blamed_on_permissions(live, busy, pace, seconds, landed):
    offer = await live.run(live.ann, "challenge", opponent=live.bob, pace=pace)
    live.discord.fail(*NEW_THREAD, status=503, after_landing=landed)
    answer = await live.press(live.bob, offer, "Accept")
    assert answer.text == TEXTS.THREAD_FAILED.format(lapses=int(live.clock.now()) + seconds)
    await live.press(live.bob, offer, "Accept")
    await live.wait(5)
    [thread] = live.channel.threads
    assert "Flip" in thread.messages[0].buttons


async def test_a_short_bucket_is_waited_for_and_never_overdrawn(live):
    limits = live.discord.rate_limits
    limits.limits["create_message"] = limits.limits["create_message"]._replace(seconds=0.05 * limits.speed)
    await asyncio.gather(*(send(live, f"Post {number}") for number in range(18)))
    assert [each.status for each in live.own_requests()] == [200] * 18


async def test_an_answer_that_was_overtaken_does_not_refill_the_bucket(live, real_threads):
    await use_up_threads(live, live.channel, 48)
    live.discord.delay(*NEW_THREAD, 0.1, after_landing=True)
    await asyncio.gather(open_thread(live, live.channel), open_thread(live, live.channel))
    with pytest.raises(SendFailed):
        await open_thread(live, live.channel)
    assert thread_statuses(live) == [200] * 50


async def test_idle_buckets_are_forgotten_but_not_one_that_is_empty(live, real_threads):
    await use_up_threads(live, live.channel)
    for _ in range(300):
        await live.bot.channels.fetch_channel(live.guild.channel().id)
    assert len(live.bot.http._buckets) < 300
    with pytest.raises(SendFailed):
        await open_thread(live, live.channel)
    assert thread_statuses(live) == [200] * 50


async def test_the_commands_can_be_registered_twice_in_a_minute(live):
    live.discord.rate_limits.speed = 1
    for _ in range(2):
        await live.bot.tree.sync()
    assert [each.status for each in live.discord.requests if each.method == "PUT"] == [200] * 3


@pytest.mark.parametrize("trouble", ["silence", "a global 429"])
@pytest.mark.slow
async def test_a_request_is_given_up_in_time_and_the_next_one_goes(live, monkeypatch, trouble):
    if trouble == "silence":
        live.discord.delay("POST", "/messages$", 600)
    else:
        live.discord.fail("POST", "/messages$", status=429).error = RateLimited(14, is_global=True)
    with monkeypatch.context() as impatient:
        impatient.setattr(delivery, "_GIVE_UP_SECONDS", 0.5)
        with pytest.raises(SendFailed, match="PASSING"):
            await send(live, "First")
    await send(live, "Second")
    assert [each.text for each in live.channel.messages] == ["Second"]


@pytest.mark.slow
async def test_an_answer_does_not_sleep_through_a_long_429(live, monkeypatch):
    live.discord.fail("POST", "/callback", status=429, retry_after=600)
    with monkeypatch.context() as impatient:
        impatient.setattr(delivery, "_GIVE_UP_SECONDS", 0.5)
        live.ann.slash(live.channel, "challenge", opponent=live.bob)
        await until(lambda: live.discord.requests[-1].status == 429)
    await live.wait(10)
    assert [each.pings for each in live.channel.messages] == [{live.bob.id}]


async def test_a_long_global_429_closes_every_route_until_it_is_over(live):
    live.discord.fail("POST", "/messages$", status=429).error = RateLimited(600, is_global=True)
    channels = [live.guild.channel() for _ in range(40)]

    async def post_in(channel):
        await live.bot.channels.send(channel.id, lambda words: Post("Hello"), ENGLISH, once=str(channel.id))

    for channel in channels:
        with pytest.raises(SendFailed, match="PASSING"):
            await post_in(channel)
    assert [each.status for each in live.own_requests()] == [429]
    live.clock.time += 601
    await post_in(channels[-1])


async def test_a_cancelled_request_ends_no_short_global_pause(live, monkeypatch):
    live.discord.fail("POST", "/messages$", status=429).error = RateLimited(9, is_global=True)
    first = asyncio.create_task(send(live, "First"))
    await until(lambda: not live.bot.http._global_over.is_set())
    first.cancel()
    waits = []

    async def sleep(seconds):
        waits.append(seconds)
        live.clock.time += seconds

    monkeypatch.setattr(live.clock, "sleep", sleep)
    await send(live, "Second")
    assert sum(waits) >= 9


async def test_commands_that_met_a_429_are_registered_after_the_wait(live):
    live.discord.commands.clear()
    live.discord.fail("PUT", "/commands$", status=429, retry_after=600)
    await live.restart()
    await live.wait(599)
    assert not live.discord.commands
    await live.wait(2)
    assert "/challenge:" in (await live.run(live.ann, "flip")).content
