"""Play on servers with missing permissions, blocked words, voice chats and other unusual channels."""

import pytest

from tests.standin import BOT_PERMISSIONS, Channel, Interaction, Permission
from tests.support.decks import CHALLENGER_WINS, LONG_GAME
from tests.support.texts import TEXTS

VOICE = 2
STAGE = 13
THREAD = 11
CONNECT = 1 << 20


async def test_where_uploads_are_refused_a_move_is_answered_as_text(live, rig):
    rig(LONG_GAME)
    board = await live.press(live.ann, await live.deal(), "Flip")
    live.discord.fail("POST", "/callback", status=403, code=400001)
    await live.press(live.bob, board, "Flip")
    assert "Round 1" in board.text
    assert board.files == {}
    assert "♥" in board.text


async def test_without_attach_files_the_clocks_moves_go_as_text(live, rig, dead_tokens):
    rig(LONG_GAME)
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.ATTACH_FILES
    board = await live.deal()
    for player in (live.ann, live.bob):
        await live.press(player, board, "Auto")
    for _ in range(3):
        await live.wait(5)
    assert "Round 3" in board.text
    assert board.files == {}
    assert [each.code for each in live.own_requests()] == [50013, None, None, None]


@pytest.mark.parametrize("code", [200001, 20031])
async def test_a_blocked_thread_name_costs_only_its_players_names(live, code):
    sign_up = await live.run(live.ann, "tournament")
    for member in (live.bob, live.cy, live.mod):
        await live.press(member, sign_up, "Join")
    live.discord.fail("POST", "/threads$", status=400, code=code)
    await live.press(live.ann, sign_up, "Start")
    await live.wait(0)
    first_thread, second_thread = live.channel.threads
    assert "Player" in first_thread.name
    assert "Player" not in second_thread.name


async def test_commands_without_the_bot_give_the_invite_link(live):
    live.channel.permissions = Permission.EMBED_LINKS | Permission.ATTACH_FILES
    invite = f"client_id={live.discord.bot.id}&scope=bot"
    assert invite in (await live.deal()).content
    assert invite in (await live.run(live.ann, "tournament")).text


@pytest.mark.parametrize("kind", [VOICE, STAGE])
async def test_a_voice_chat_needs_connect(live, kind):
    channel = live.guild.channel(type=kind)
    assert "**Connect**" in (await live.deal(channel=channel)).content
    assert (await live.run(live.ann, "tournament", channel)).text == TEXTS.CANNOT_HOST
    assert "⚠" not in (await live.deal(channel=live.guild.channel(BOT_PERMISSIONS | CONNECT, kind))).content


@pytest.mark.parametrize("kind", [0, VOICE, STAGE, THREAD])
async def test_a_channel_needs_no_more_than_its_id_and_type(live, monkeypatch, kind):
    monkeypatch.setattr(Channel, "to_json", lambda self: {"id": str(self.id), "type": self.type})
    assert "Flip" in (await live.deal(channel=live.guild.channel(type=kind))).buttons


@pytest.mark.logs_error
async def test_no_payload_ends_the_bot(live, monkeypatch):
    [session] = live.discord.gateway.connected
    for event in ("INTERACTION_CREATE", "GUILD_CREATE", "USER_UPDATE"):
        session.dispatch(event, {"id": None, "channel": 7})
    assert "Flip" in (await live.deal()).buttons
    assert live.discord.gateway.identifies == 1


@pytest.mark.parametrize(("features", "word"), [([], "Runde 1"), (["COMMUNITY"], "Round 1")])
async def test_a_server_without_a_language_uses_the_challengers(live, monkeypatch, features, word):
    to_json = Interaction._to_json

    def with_features(self, data):
        payload = to_json(self, data)
        return payload | {"guild": payload["guild"] | {"features": features}}

    monkeypatch.setattr(Interaction, "_to_json", with_features)
    await live.restart()  # so that discord.py holds a stub of the server, as it does of most
    live.ann.locale = "de"
    live.bob.locale = "fr"
    await live.run(live.ann, "challenge", opponent=live.bob)
    board = await live.run(live.bob, "flip")
    await live.press(live.ann, board, "Auto")
    assert word in board.text


@pytest.mark.parametrize("flipped", [False, True], ids=["idle", "last flip by the clock"])
async def test_a_game_in_a_deleted_channel_is_void(live, rig, flipped):
    rig(CHALLENGER_WINS)
    board = await live.deal()
    if flipped:
        await live.press(live.ann, board, "Flip")
    live.channel.delete()
    await live.wait(600)
    assert (await live.game())["status"] == "void"
    assert "No ranked games" in (await live.run(live.ann, "leaderboard", live.guild.channel())).text
