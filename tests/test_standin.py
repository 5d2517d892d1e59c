"""The stand-in enforces Discord's rules, without which the tests that rely on it would prove nothing."""

import asyncio
import io
import signal
import sys
from types import SimpleNamespace

import discord as dpy
import pytest
import yarl

from tests.standin import (
    BOT_PERMISSIONS,
    BotExited,
    BotProcess,
    Permission,
    StandIn,
    command_faults,
    interactions,
    message_faults,
    until,
)
from tests.support.bare_client import refused, view_of


@pytest.fixture
async def table(request, monkeypatch):
    """Yield a bare client in this process, which hands each interaction to the test to answer."""
    async with StandIn(**{"speed": 20} | getattr(request, "param", {})) as discord:
        monkeypatch.setattr(dpy.http.Route, "BASE", discord.api_url)
        monkeypatch.setattr(dpy.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(discord.gateway_url))
        inbox = asyncio.Queue()
        async with dpy.AutoShardedClient(intents=dpy.Intents.none(), guild_ready_timeout=0.01) as client:
            client.on_interaction = inbox.put
            running = asyncio.create_task(client.start(discord.token))
            await until(client.is_ready)
            guild = discord.guild(locale="de")
            channel = guild.channel()
            yield SimpleNamespace(
                discord=discord,
                client=client,
                guild=guild,
                channel=channel,
                ann=guild.member("Ann", Permission.MANAGE_GUILD, "fr"),
                heard=lambda: asyncio.wait_for(inbox.get(), 5),
                out=client.get_partial_messageable(channel.id),
            )
        await running


def picture(data=b"\r\n--png\r\n"):
    embed = dpy.Embed(title="Board").set_image(url="attachment://board.png")
    return {"embed": embed, "file": dpy.File(io.BytesIO(data), "board.png")}


async def test_a_command_a_reply_and_a_click(table):
    sent = table.ann.slash(table.channel, "challenge", opponent=table.discord.bot, rounds=5)
    heard = await table.heard()
    assert heard.user.display_name == "Ann"
    assert heard.locale.value == "fr"
    assert heard.guild_locale.value == "de"
    assert heard.permissions.manage_guild
    assert heard.app_permissions.value == BOT_PERMISSIONS
    assert heard.is_guild_integration()
    options = dpy.app_commands.Namespace(heard, heard.data["resolved"], heard.data["options"])
    assert options.opponent.bot
    assert options.rounds == 5

    await heard.response.send_message(f"{table.ann.mention} @here", view=view_of("flip:1"), **picture())
    board = (await sent).message
    assert table.channel.messages == [board]
    assert board.pings == {table.ann.id}
    assert board.files == {"board.png": b"\r\n--png\r\n"}

    click = table.ann.click(board, "Flip")
    await (await table.heard()).response.edit_message(content="Done", view=None)
    assert (await click).messages == [board]
    assert board.text == "Done\nBoard"
    assert board.buttons == {}
    assert list(board.files) == ["board.png"]
    assert await refused(table.out.get_partial_message(board.id).edit(attachments=[])) == 50035


async def test_a_placeholder_keeps_its_visibility(table):
    sent = table.ann.slash(table.channel, "flip")
    heard = await table.heard()
    await heard.response.defer()
    with pytest.raises(TimeoutError):
        await sent.wait(0.05)
    await heard.followup.send("first", ephemeral=True)
    await heard.followup.send("second", ephemeral=True)
    assert [(m.text, m.private) for m in (await sent).messages] == [("first", False), ("second", True)]
    await heard.edit_original_response(content="edited")
    assert (await heard.original_response()).content == "edited"
    await heard.delete_original_response()
    assert sent.deferred
    assert table.channel.messages == []
    assert table.discord.violations == []


async def test_one_first_response_and_in_time(table, monkeypatch):
    sent = table.ann.slash(table.channel, "flip")
    heard = await table.heard()
    table.discord.fail("POST", "/callback", status=429, after_landing=True)
    assert await refused(heard.response.send_message("once")) == 40060
    assert (await sent).message.text == "once"
    assert table.discord.violations == []

    monkeypatch.setattr(interactions, "DEADLINE", 0.05)
    with pytest.raises(TimeoutError):
        await table.ann.slash(table.channel, "flip")
    assert await refused((await table.heard()).response.send_message("late")) == 10062
    assert len(table.discord.violations) == 1

    table.discord.delay("POST", "/callback", 0.1)
    table.ann.slash(table.channel, "flip")
    assert await refused((await table.heard()).response.send_message("held up")) == 10062
    assert len(table.discord.violations) == 1


async def test_bad_messages_are_refused_and_recorded(table):
    assert await refused(table.out.send("x" * 2001)) == 50035
    assert await refused(table.out.send(" ")) == 50006
    assert await refused(table.out.send(view=view_of("same", "same"))) == 50035
    assert await refused(table.out.send(embed=picture()["embed"])) == 50035
    assert await refused(table.out.send(**picture(b""))) == 50035
    assert len(table.discord.violations) == 5
    assert table.channel.messages == []


def row(*items):
    return {"type": 1, "components": [{"type": 2, "label": "a", "custom_id": "a"} | item for item in items]}


@pytest.mark.parametrize(
    ("most", "payload"),
    [
        (2000, lambda n: {"content": "x" * n}),
        (25, lambda n: {"content": "x", "nonce": "x" * n}),
        (10, lambda n: {"embeds": [{"title": "x"}] * n}),
        (256, lambda n: {"embeds": [{"title": "x" * n}]}),
        (4096, lambda n: {"embeds": [{"description": "x" * n}]}),
        (2048, lambda n: {"embeds": [{"footer": {"text": "x" * n}}]}),
        (25, lambda n: {"embeds": [{"fields": [{"name": "x", "value": "x"}] * n}]}),
        (1024, lambda n: {"embeds": [{"fields": [{"name": "x", "value": "x" * n}]}]}),
        (2000, lambda n: {"embeds": [{"description": "x" * 4000}, {"description": "x" * n}]}),
        (5, lambda n: {"components": [row({"custom_id": str(i)}) for i in range(n)]}),
        (5, lambda n: {"components": [row(*({"custom_id": str(i)} for i in range(n)))]}),
        (80, lambda n: {"components": [row({"label": "x" * n})]}),
        (100, lambda n: {"components": [row({"custom_id": "x" * n})]}),
    ],
)
def test_message_limits_are_exact(most, payload):
    assert message_faults(payload(most), []) == []
    assert len(message_faults(payload(most + 1), [])) == 1


@pytest.mark.slow
async def test_commands_and_their_translations_are_checked(table):
    flip = {"name": "flip", "description": "Flip", "name_localizations": {"hi": "पलटें", "ja": "めくる"}}
    for change in (
        {"name_localizations": {"de": "Aufdecken"}},
        {"name_localizations": {"xx": "flip"}},
        {"description_localizations": {"de": "x" * 101}},
        {"options": [{"type": 3, "name": "two words", "description": "x"}]},
    ):
        assert len(command_faults([flip | change])) == 1
    put = table.client.http.bulk_upsert_global_commands
    assert await refused(put(table.discord.bot.id, [flip, flip])) == 50035
    await put(table.discord.bot.id, [flip])
    assert [command["name"] for command in table.discord.commands] == ["flip"]


async def test_nonces_permissions_and_deletions(table):
    first, again = [await table.out.send("turn", nonce="game-1") for _ in range(2)]
    assert [first.id] == [again.id] == [message.id for message in table.channel.messages]
    table.channel.messages[0].delete()
    assert await refused(first.edit(content="x")) == 10008
    table.channel.permissions = BOT_PERMISSIONS - Permission.ATTACH_FILES
    assert await refused(table.out.send(**picture())) == 50013
    table.channel.permissions = 0
    assert await refused(table.out.send("x")) == 50001
    table.channel.delete()
    assert await refused(table.out.send("x")) == 10003
    assert table.discord.violations == []


async def test_threads(table):
    table.ann.slash(table.channel, "tournament")
    channel = (await table.heard()).channel
    assert await refused(channel.create_thread(name="private by default")) == 50013
    starter = await channel.send("pairing")
    made = await channel.create_thread(name="Ann v Bob", message=starter)
    assert await refused(channel.create_thread(name="again", message=starter)) == 160004
    [thread] = table.channel.threads
    assert thread.id == starter.id
    table.ann.slash(thread, "flip")
    assert (await table.heard()).channel.parent_id == channel.id

    board = await made.send("board")
    await made.edit(archived=True)
    assert await refused(board.edit(content="x")) == 50083
    await made.send("reopens")
    assert not thread.archived
    thread.locked = True
    assert await refused(made.send("x")) == 160005


@pytest.mark.parametrize("table", [{"remember": False, "speed": 50}], indirect=True)
async def test_a_client_that_heeds_the_headers_is_never_limited(table):
    await asyncio.gather(*(table.out.send(**picture()) for _ in range(22)))
    assert table.discord.violations == []
    assert table.discord.requests == []
    assert [message.files for message in table.channel.messages] == [{"board.png": b""}] * 20


@pytest.mark.parametrize("table", [{"speed": 0.01}], indirect=True)
async def test_rate_limits(table):
    table.client.http.max_ratelimit_timeout = 1  # raise instead of sleeping
    for _ in range(5):
        table.discord.rate_limits.spend("create_message", {"channel_id": str(table.channel.id)}, {})
    with pytest.raises(dpy.RateLimited):
        await table.out.send("sixth")
    with pytest.raises(dpy.RateLimited):
        await asyncio.gather(
            *(table.client.get_partial_messageable(table.guild.channel().id).send("hi") for _ in range(50))
        )
    assert "rate limit of create_message" in table.discord.violations[0]
    assert "global rate limit" in table.discord.violations[1]

    sent = table.ann.autocomplete(table.channel, "replay", game="1")
    await (await table.heard()).response.autocomplete([dpy.app_commands.Choice(name="One", value="1")])
    assert (await sent).choices == [{"name": "One", "value": "1"}]


async def test_a_resume_replays_only_what_was_missed(table):
    table.ann.slash(table.channel, "before")
    await table.heard()
    await table.discord.drop_gateway()
    assert table.discord.gateway.connected == []
    missed = table.ann.slash(table.channel, "during")
    assert (await table.heard()).id == missed.id
    assert table.discord.gateway.identifies == 1
    assert table.discord.gateway.resumes == 1


async def test_a_lost_session_identifies_again(table):
    table.client.before_identify_hook = lambda *args, **kwargs: asyncio.sleep(0)  # not the usual 5 s
    await table.discord.drop_gateway(resumable=False)
    await until(lambda: table.discord.gateway.connected)
    sent = table.ann.slash(table.channel, "after")
    assert (await table.heard()).id == sent.id
    assert table.discord.gateway.identifies == 2
    assert table.discord.gateway.resumes == 0


async def test_a_held_request_does_not_hold_up_the_exit():
    async with asyncio.timeout(5), dpy.Client(intents=dpy.Intents.none()) as client:
        async with StandIn() as discord:
            discord.delay("GET", "/users/@me", 60)
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(dpy.http.Route, "BASE", discord.api_url)
                login = asyncio.create_task(client.login(discord.token))
                await until(lambda: discord.requests)
                login.cancel()
        assert discord.requests[0].status is None


BARE_BOT = """
import os, discord, yarl
assert "DATABASE_URL" not in os.environ
discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
client = discord.AutoShardedClient(intents=discord.Intents.none(), shard_count=2, shard_ids=[1])

@client.event
async def on_interaction(interaction):
    await interaction.response.send_message("pong")

client.run(os.environ["DISCORD_TOKEN"])
"""


def bare_bot(discord, **env):
    return BotProcess(discord, {"SHARD_IDS": "1"} | env, [sys.executable, "-c", BARE_BOT])


@pytest.mark.slow
async def test_two_processes_on_a_shard_both_hear_and_can_restart(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "must not leak")
    async with StandIn(shards=2) as discord, bare_bot(discord) as old, bare_bot(discord) as new:
        guild = discord.guild(shard=1)
        channel = guild.channel()
        ann = guild.member("Ann")
        await ann.slash(channel, "ping")
        await until(lambda: any(request.code == 40060 for request in discord.requests))
        assert await old.stop() == -signal.SIGTERM
        new.kill()
        await new.start()
        await ann.slash(channel, "ping")
        assert len(channel.messages) == 2
        assert discord.violations == []


@pytest.mark.slow
async def test_a_process_that_cannot_connect_says_why():
    async with StandIn(shards=2) as discord:
        with pytest.raises(BotExited, match="LoginFailure"):
            await bare_bot(discord, DISCORD_TOKEN="wrong").start()
        discord.refuse_identify(4011)
        with pytest.raises(BotExited, match="4011"):
            await bare_bot(discord).start()
