"""The stand-in's DMs, groups, user installs and passing time, as a bare discord.py client meets them."""

import asyncio
from types import SimpleNamespace

import discord as dpy
import pytest
import yarl

from bot.cli.demo.simulation import SkippingClock
from tests.standin import Permission, StandIn, until
from tests.support.bare_client import refused, view_of

MINUTE = 60
HOUR = 3600
COMMANDS = [
    {"name": "play", "description": "x", "integration_types": [0, 1], "contexts": [0, 1, 2]},
    {"name": "rank", "description": "x", "integration_types": [0], "contexts": [0]},
]
WITHOUT_THE_BOT = ["dm", "group", "other server"]


@pytest.fixture
async def table(monkeypatch):
    """Yield a bare client that shares a server with Ann, Bob and Cy. Ann has also installed the app."""
    async with StandIn(speed=10_000, shards=2) as discord:
        monkeypatch.setattr(dpy.http.Route, "BASE", discord.api_url)
        monkeypatch.setattr(dpy.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(discord.gateway_url))
        discord.user_install = True
        guild = discord.guild(shard=1)
        ann, bob, cy = map(guild.member, ("Ann", "Bob", "Cy"))
        ann.install()
        places = {
            "server": guild.channel(),
            "bot dm": discord.dm_with_bot(ann),
            "dm": discord.dm(ann, bob),
            "group": discord.group(ann, bob, cy),
            "other server": discord.guild(shard=1, has_bot=False).channel(),
        }
        inbox = asyncio.Queue()

        async def hear(sent):
            heard = await asyncio.wait_for(inbox.get(), 5)
            assert heard.id == sent.id
            return heard

        async def offer(member, channel):
            """Run a command that gets a public answer, and return the bot's side of it and the message."""
            sent = member.slash(channel, "play")
            heard = await hear(sent)
            await heard.response.send_message("offer", view=view_of("flip"))
            return heard, sent.message

        options = {"guild_ready_timeout": 0.01, "max_ratelimit_timeout": 30}
        async with dpy.AutoShardedClient(intents=dpy.Intents.none(), **options) as client:
            client.on_interaction = inbox.put
            client.before_identify_hook = lambda *args, **kwargs: asyncio.sleep(0)  # not the usual 5 s
            running = asyncio.create_task(client.start(discord.token))
            await until(client.is_ready)
            await client.http.bulk_upsert_global_commands(discord.bot.id, COMMANDS)
            yield SimpleNamespace(
                discord=discord, client=client, guild=guild, ann=ann, bob=bob, cy=cy, places=places,
                hear=hear, offer=offer, by_channel=lambda channel: client.get_partial_messageable(channel.id),
            )  # fmt: skip
        await running


@pytest.mark.parametrize(
    ("place", "context", "kind", "more_permissions"),
    [
        ("bot dm", 1, dpy.DMChannel, {"external_emojis"}),
        ("dm", 2, dpy.DMChannel, set()),
        ("group", 2, dpy.GroupChannel, set()),
    ],
)
async def test_a_payload_outside_servers(table, place, context, kind, more_permissions):
    heard = await table.hear(table.ann.slash(table.places[place], "play", opponent=table.bob))
    assert heard.context.to_array() == [context]
    assert type(heard.channel) is kind
    assert type(heard.user) is dpy.User
    assert heard.guild_id is None
    assert heard.guild_locale is None
    assert heard.user.display_name == "Ann"
    assert not heard.is_guild_integration()
    assert heard.is_user_integration()
    held = {name for name, value in heard.app_permissions if value}
    assert held == {"embed_links", "attach_files", "mention_everyone", *more_permissions}
    assert list(heard.data["resolved"]) == ["users"]


async def test_a_server_without_the_bot(table):
    channel = table.places["other server"]
    assert [guild.id for guild in table.client.guilds] == [table.guild.id]
    heard = await table.hear(table.ann.slash(channel, "play"))
    assert heard.context.guild
    assert heard.guild_id == channel.guild.id
    assert not heard.is_guild_integration()
    assert heard.app_permissions == dpy.Permissions(embed_links=True, attach_files=True)
    assert heard.permissions.use_external_apps


async def test_dms_go_to_shard_0(table):
    shards = {}
    for name, channel in table.places.items():
        sent = table.ann.slash(channel, "play")
        [shards[name]] = [each.shard for each in table.discord.gateway.connected if sent.token in each.backlog[-1]]
    assert shards == {"server": 1, "other server": 1, "bot dm": 0, "dm": 0, "group": 0}


async def test_which_installs_stand_behind_a_command(table):
    discord = table.discord
    ann = table.ann
    bob = table.bob
    server = table.places["server"]
    by_server = {"0": str(table.guild.id)}
    by_ann = {"1": str(ann.id)}
    assert ann.slash(server, "play").owners == by_server | by_ann
    assert ann.slash(server, "rank").owners == bob.slash(server, "play").owners == by_server
    assert ann.slash(discord.dm_with_bot(ann), "play").owners == {"0": "0"} | by_ann
    assert bob.slash(discord.dm_with_bot(bob), "play").owners == {"0": "0"}
    assert discord.dm(bob, ann) == table.places["dm"]
    assert discord.dm_with_bot(ann) == table.places["bot dm"]


@pytest.mark.parametrize("place", WITHOUT_THE_BOT)
async def test_only_an_installer_types_and_anybody_presses(table, place):
    channel = table.places[place]
    for member, command in ((table.bob, "play"), (table.ann, "rank"), (table.ann, "unregistered")):
        with pytest.raises(ValueError, match="does not offer"):
            member.slash(channel, command)

    _, message = await table.offer(table.ann, channel)
    for _ in range(2):  # the second time, on the answer to Bob's own click
        click = table.bob.click(message, "Flip")
        heard = await table.hear(click)
        assert click.owners == {"1": str(table.ann.id)}
        assert heard.user.id == table.bob.id
        assert not heard.is_guild_integration()
        assert not heard.is_user_integration()
        assert heard.message.interaction_metadata.is_user_integration() is (message is channel.messages[0])
        await heard.response.send_message("next", view=view_of("flip"))
        message = click.message

    table.ann.uninstall()
    with pytest.raises(ValueError, match="no install is left"):
        table.bob.click(message, "Flip")


async def test_what_else_nobody_can_do(table):
    _, message = await table.offer(table.ann, table.places["dm"])
    with pytest.raises(ValueError, match="is not in"):
        table.cy.click(message, "Flip")
    with pytest.raises(ValueError, match="does not offer"):
        table.ann.slash(table.places["bot dm"], "rank")
    table.discord.user_install = False
    with pytest.raises(ValueError, match="does not offer"):
        table.ann.slash(table.places["dm"], "play")
    with pytest.raises(ValueError, match="User Install is off"):
        table.bob.install()


async def test_a_sync_may_name_only_the_enabled_types(table):
    put = table.client.http.bulk_upsert_global_commands
    application_id = table.discord.bot.id
    assert table.client.application.user_integration_config
    table.discord.user_install = False
    assert (await table.client.application_info()).user_integration_config is None
    assert await refused(put(application_id, COMMANDS)) == 50035
    assert await refused(put(application_id, [COMMANDS[1] | {"contexts": []}])) == 50035
    await put(application_id, COMMANDS[1:])
    assert len(table.discord.commands) == 1
    assert len(table.discord.violations) == 2


@pytest.mark.parametrize(
    ("place", "denied", "private"),
    [
        ("other server", Permission.USE_EXTERNAL_APPS, True),
        ("other server", Permission.SEND_MESSAGES, True),
        ("other server", Permission.SEND_MESSAGES_IN_THREADS, False),
        ("server", Permission.USE_EXTERNAL_APPS, False),
        ("server", Permission.SEND_MESSAGES, True),
    ],
)
async def test_forced_privacy(table, place, denied, private):
    channel = table.places[place]
    channel.deny(denied)
    heard = await table.hear(table.ann.slash(channel, "play"))
    answer = await heard.response.send_message("offer")
    follow_up = await heard.followup.send("more")
    assert answer.is_ephemeral() == private
    assert answer.resource.flags.ephemeral == private
    assert follow_up.flags.ephemeral == private
    deferred = await (await table.hear(table.ann.slash(channel, "play"))).response.defer()
    assert deferred.is_ephemeral() is private
    assert len(channel.messages) == (0 if private else 3)
    assert table.discord.violations == []


async def test_privacy_is_forced_on_the_one_who_acts(table):
    channel = table.places["other server"]
    channel.deny(Permission.USE_EXTERNAL_APPS, table.bob)
    _, message = await table.offer(table.ann, channel)
    heard = await table.hear(click := table.bob.click(message, "Flip"))
    await heard.response.edit_message(content="board")
    await heard.followup.send(table.ann.mention, view=view_of("flip"))
    board, hidden = click.messages
    assert channel.messages == [board]
    assert board.text == "board"
    assert hidden.private
    assert hidden.pings == set()
    with pytest.raises(ValueError, match="cannot see"):
        table.ann.click(hidden, "Flip")


@pytest.mark.parametrize("place", WITHOUT_THE_BOT)
async def test_five_follow_ups_without_the_bot(table, place):
    heard = await table.hear(table.ann.slash(table.places[place], "play"))
    await heard.response.defer()
    await heard.followup.send("fills the placeholder, and does not count")
    for number in range(5):
        await heard.followup.send(str(number), ephemeral=number == 0)
    assert await refused(heard.followup.send("sixth")) == 40094
    assert (await heard.edit_original_response(content="edited")).content == "edited"
    assert len(table.discord.violations) == 1


@pytest.mark.parametrize("place", ["server", "bot dm"])
async def test_with_a_server_install_there_is_no_such_limit_and_the_channel_works(table, place):
    channel = table.places[place]
    heard, message = await table.offer(table.ann, channel)
    for number in range(6):
        await heard.followup.send(str(number))
    await table.by_channel(channel).send("by channel")
    await table.by_channel(channel).get_partial_message(message.id).edit(content="edited")
    assert len(channel.messages) == 8
    assert message.text == "edited"
    assert table.discord.violations == []


async def test_the_bots_dm_with_somebody_who_shares_no_server(table):
    dee = table.discord.person("Dee")
    channel = table.discord.dm_with_bot(dee)
    with pytest.raises(ValueError, match="does not offer"):
        dee.slash(channel, "play")
    dee.install()
    assert dee.slash(channel, "play").owners == {"1": str(dee.id)}
    assert await refused(table.by_channel(channel).send("hello")) == 50278


@pytest.mark.parametrize("place", WITHOUT_THE_BOT)
async def test_going_by_channel_without_the_bot_is_a_violation(table, place):
    channel = table.places[place]
    _, message = await table.offer(table.ann, channel)
    posted = table.by_channel(channel).get_partial_message(message.id)
    calls = posted.channel.send("x"), posted.edit(content="x"), posted.delete(), table.client.fetch_channel(channel.id)
    assert [await refused(call) for call in calls] == [50001] * 4
    assert len(table.discord.violations) == 4
    assert message.text == "offer"


async def test_a_token_dies_as_time_passes(table):
    heard = await table.hear(table.ann.slash(table.places["dm"], "play"))
    table.discord.pass_time(14 * MINUTE)  # which does not make the first response late
    await heard.response.send_message("offer")
    await heard.edit_original_response(content="alive")
    table.discord.pass_time(MINUTE)
    assert await refused(heard.edit_original_response(content="dead")) == 50027
    assert len(table.discord.violations) == 1


async def test_an_idle_thread_is_archived_by_the_clock_that_is_followed(table):
    clock = SkippingClock(10**9)
    channel = table.places["server"]
    table.discord.follow(clock)
    parent = await table.client.fetch_channel(channel.id)
    made = await parent.create_thread(name="slow", type=dpy.ChannelType.public_thread, auto_archive_duration=60)
    [thread] = channel.threads
    clock.time += 50 * MINUTE
    board = await made.send("activity")
    clock.time += 50 * MINUTE
    await board.edit(content="an edit is none")
    clock.time += 10 * MINUTE
    assert (await table.client.fetch_channel(thread.id)).archived
    assert not channel.archived
    assert await refused(board.edit(content="x")) == 50083

    await made.edit(archived=False, auto_archive_duration=4320)
    clock.time += 71 * HOUR
    assert not thread.archived
    clock.time += HOUR
    assert thread.archived


async def test_old_messages_take_few_edits(table):
    channel = table.places["server"]
    _, message = await table.offer(table.ann, channel)
    posted = table.by_channel(channel).get_partial_message(message.id)
    for number in range(4):
        await posted.edit(content=f"young {number}")
    table.discord.pass_time(HOUR)
    table.discord.rate_limits.speed = 0.1  # so that the client raises the 429, instead of sleeping through it
    del table.discord.rate_limits.limits["edit_message"]
    for number in range(3):
        await posted.edit(content=f"old {number}")
    with pytest.raises(dpy.RateLimited):
        await posted.edit(content="one too many")
    assert table.discord.requests[-1].code == 30046
    assert message.text == "old 2"

    await (await table.hear(table.bob.click(message, "Flip"))).response.edit_message(content="by a click")
    assert message.text == "by a click"
    table.discord.pass_time(6 / 0.1)
    await posted.edit(content="a moment later")
    assert message.text == "a moment later"
    assert table.discord.violations == []
