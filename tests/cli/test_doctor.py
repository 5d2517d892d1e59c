"""What `doctor` finds out from Discord: a channel, the application's settings, and the certificate."""

import asyncio
import math
import re
import shutil
import ssl
import subprocess

import pytest
from discord import Asset
from discord.gateway import DiscordWebSocket
from discord.http import Route

from tests.standin import BOT_PERMISSIONS, BotExited, BotProcess, Permission, StandIn, routes
from tests.support.needs import need

VOICE = 2
CATEGORY = 4
ANNOUNCEMENTS = 5
THREAD = 11
FORUM = 15


def delete_thread(discord, request, channel_id):
    thread = discord.channels[int(channel_id)]
    thread.require(Permission.MANAGE_THREADS)
    thread.delete()
    return thread.to_json()


@pytest.fixture
async def discord(monkeypatch):
    monkeypatch.setattr(routes, "ROUTES", [*routes.ROUTES, ("DELETE", re.compile(routes.CHANNEL), delete_thread)])
    async with StandIn(speed=10_000) as stand_in:
        yield stand_in
    assert stand_in.violations == []


@pytest.fixture
def doctor(cli, discord, monkeypatch):
    # The command sets these for the whole process, so they are put back afterwards.
    monkeypatch.setattr(Route, "BASE", Route.BASE)
    monkeypatch.setattr(Asset, "BASE", discord.cdn_url)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    env = {
        "DISCORD_TOKEN": discord.token,
        "DISCORD_API_URL": discord.api_url,
        "DISCORD_GATEWAY_URL": discord.gateway_url,
    }
    return lambda *argv, **changes: cli("doctor", *argv, **env | changes)


@pytest.mark.parametrize("type", [0, ANNOUNCEMENTS])
async def test_it_tries_everything_and_says_what_it_left(doctor, discord, type):
    channel = discord.guild().channel(type=type)
    ran = await doctor("--channel", channel.id)
    assert ran.status == 0
    assert ran.err == ""
    assert re.findall(r"ok: the bot can (\w+)", ran.out) == [
        *("see", "post", "repeat", "edit", "post", "upload", "replace"),
        *("make", "post", "delete", "archive", "delete"),
    ]
    assert [each.method for each in discord.requests if each.files] == ["POST", "PATCH"]
    [thread] = channel.threads
    assert channel.messages == []
    assert thread.messages == []
    assert thread.archived
    assert f"left: the thread https://discord.com/channels/{channel.guild.id}/{thread.id}" in ran.out


async def test_it_notices_a_repeated_post_that_is_doubled(doctor, discord, monkeypatch):
    monkeypatch.setattr(routes, "NONCE_LIFE", -1)
    channel = discord.guild().channel(type=VOICE)
    assert (await doctor("--channel", channel.id)).complains_of("was doubled")
    assert channel.messages == []


async def test_it_tries_an_avatar_only_where_the_bot_would_fetch_one(doctor, discord):
    channel = discord.guild().channel(type=VOICE)
    assert "skipped: avatars" in (await doctor("--channel", channel.id)).out
    assert discord.cdn_requests == []
    without_picture = await doctor("--channel", channel.id, DISCORD_CDN_URL=discord.cdn_url)
    assert without_picture.complains_of("cannot fetch an avatar", discord.cdn_url)
    discord.cdn[discord.cdn_requests[0].path] = b"a picture"
    assert "can fetch an avatar" in (await doctor("--channel", channel.id, DISCORD_CDN_URL=discord.cdn_url)).out


async def test_with_manage_threads_it_leaves_nothing(doctor, discord):
    channel = discord.guild().channel(BOT_PERMISSIONS | Permission.MANAGE_THREADS)
    ran = await doctor("--channel", channel.id)
    assert ran.status == 0
    assert "left:" not in ran.out
    assert channel.messages == []
    assert channel.threads == []


@pytest.mark.parametrize(
    ("type", "permission", "words"),
    [
        (0, Permission.VIEW_CHANNEL, "View Channel there, and check that it was added with the invite link"),
        (0, Permission.SEND_MESSAGES, "Send Messages."),
        (0, Permission.EMBED_LINKS, "Embed Links"),
        (0, Permission.ATTACH_FILES, "Attach Files"),
        (0, Permission.CREATE_PUBLIC_THREADS, "Create Public Threads"),
        (0, Permission.SEND_MESSAGES_IN_THREADS, "Send Messages in Threads"),
        (THREAD, Permission.SEND_MESSAGES_IN_THREADS, "Send Messages in Threads"),
        (VOICE, Permission.SEND_MESSAGES, "Send Messages and Connect"),
    ],
)
async def test_a_missing_permission_is_named(doctor, discord, type, permission, words):
    channel = discord.guild().channel(BOT_PERMISSIONS & ~permission.value, type)
    assert (await doctor("--channel", channel.id)).complains_of(f"Give it {words}")
    assert channel.messages == []


@pytest.mark.parametrize(
    ("path", "code", "words"),
    [("/threads", 160006, "Archive some"), ("/messages$", 200000, "AutoMod"), ("/messages$", 50035, "50035")],
)
async def test_another_refusal_gets_its_cure(doctor, discord, path, code, words):
    discord.fail("POST", path, code=code)
    assert (await doctor("--channel", discord.guild().channel().id)).complains_of(words)


async def test_messages_that_it_cannot_delete_are_listed(doctor, discord):
    channel = discord.guild().channel(type=VOICE)
    discord.fail("DELETE", "/messages/", code=50001, times=math.inf)
    ran = await doctor("--channel", channel.id)
    assert ran.complains_of("cannot delete")
    assert re.findall(r"left: the message \S+/(\d+)", ran.out) == [str(each.id) for each in channel.messages] != []


@pytest.mark.parametrize(("type", "archived"), [(VOICE, False), (THREAD, False), (THREAD, True)])
async def test_a_thread_or_a_voice_chat_is_left_as_it_was(doctor, discord, type, archived):
    channel = discord.guild().channel(type=type)
    channel.archived = archived
    ran = await doctor("--channel", channel.id)
    assert ran.status == 0
    assert "skipped: threads" in ran.out
    assert channel.messages == []
    assert channel.archived == archived


async def test_places_where_no_game_can_be(doctor, discord):
    guild = discord.guild()
    assert (await doctor("--channel", guild.channel(type=FORUM).id)).complains_of("forum", "link to a post")
    assert (await doctor("--channel", guild.channel(type=CATEGORY).id)).complains_of("text channel")
    assert (await doctor("--channel", guild.id)).complains_of("no such channel", "Copy Link")
    for text in ("#cards", "0", "9" * 19, "https://discord.com/channels/1"):
        assert (await doctor("--channel", text)).complains_of("Copy Link")


@pytest.mark.parametrize(
    "pasted", ["<#{}>", "https://discord.com/channels/1/{}", " https://ptb.discordapp.com/channels/1/{}/3 "]
)
async def test_a_channel_as_people_paste_it(doctor, discord, pasted):
    channel = discord.guild().channel(type=VOICE)
    assert f"ok: the bot can see channel {channel.id}" in (await doctor("--channel", pasted.format(channel.id))).out


def add_app(*scopes, permissions=0):
    params = {"scopes": ["applications.commands", *scopes], "permissions": str(permissions)}
    return {"integration_types_config": {"0": {"oauth2_install_params": params}}}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (add_app(), ["Add App", "Default Install Settings", "scope bot", "View Channels"]),
        (add_app("bot", permissions=BOT_PERMISSIONS - Permission.ATTACH_FILES), ["add Attach Files."]),
        ({"integration_types_config": {"1": {}}}, ["tick Guild Install"]),
        ({"bot_require_code_grant": True}, ["Code Grant"]),
    ],
)
async def test_install_settings_that_leave_the_bot_out(doctor, discord, settings, words):
    discord.application_settings = settings
    ran = await doctor("--channel", discord.guild().channel(type=VOICE).id)
    assert ran.complains_of(*words)
    assert "invite the bot with" in ran.out.lower()
    assert "can post" in ran.out


@pytest.mark.parametrize(
    "settings",
    [
        add_app("bot", permissions=Permission.ADMINISTRATOR.value),
        add_app() | {"custom_install_url": "https://example.invalid"},
        {"integration_types_config": {"0": {}}},
    ],
)
async def test_install_settings_that_will_do(doctor, discord, settings):
    discord.application_settings = settings
    assert (await doctor()).status == 0


@pytest.mark.parametrize(
    ("types", "servers", "users", "status"), [("0", "on", "off", 0), ("01", "on", "on", 0), ("1", "off", "on", 1)]
)
async def test_it_says_which_installs_are_on_and_gives_both_links(doctor, discord, types, servers, users, status):
    discord.application_settings = {"integration_types_config": {key: {} for key in types}}
    ran = await doctor()
    link = f"https://discord.com/oauth2/authorize?client_id={discord.bot.id}&scope="
    assert re.findall(r"^(\w+) installs are (\w+).* (\S+)$", ran.out, re.MULTILINE) == [
        ("Server", servers, f"{link}bot+applications.commands&permissions={BOT_PERMISSIONS}"),
        ("User", users, f"{link}applications.commands&integration_type=1"),
    ]
    assert ran.status == status
    assert ("tick User Install" in ran.out) == (users == "off")


@pytest.fixture
def self_signed(tmp_path):
    need(shutil.which("openssl"), "openssl")
    key = tmp_path / "key.pem"
    certificate = tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


@pytest.mark.slow
async def test_an_untrusted_certificate_is_named(doctor, discord, self_signed):
    words = ["does not trust the certificate of 127.0.0.1", "macOS", "Install Certificates.command"]
    async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", ssl=self_signed) as server:
        url = f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}/api/v10"
        assert (await doctor(DISCORD_API_URL=url)).complains_of(*words)

        bot = BotProcess(discord, {"DISCORD_API_URL": url})
        with pytest.raises(BotExited):
            await bot.start()
        assert await bot.wait() == 1, bot.output
        assert bot.output.count("\n") == 1, bot.output
        assert [each for each in words if each not in bot.output] == []
