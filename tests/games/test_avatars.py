"""Players' avatars: what is stored, what is fetched and when, and what an erasure leaves."""

import json
from io import BytesIO

import pytest
from PIL import Image

from bot.cli.config import load
from bot.discord_ui import avatars
from bot.games.pictures.palette import Colour
from bot.storage.backups import BackupError, restore
from tests.support.avatars import plain_picture
from tests.support.boards import rest
from tests.support.calendar import move_by_export
from tests.support.decks import LONG_GAME
from tests.support.marks import both_databases
from tests.support.records import erase
from tests.support.stored import open_database
from tests.support.tournaments import start

FAULTS = "gone", "rate limited", "failing", "not a picture", "cut short", "huge"
GREEN = 0, 192, 0
PINK = 255, 192, 203
ON_THE_CHALLENGERS_FACE = 20, 30  # and clear of an initial
NO_FACE = tuple(Colour.DEEP_BLUE.to_bytes(3))


def picture_on(message):
    [png] = message.files.values()
    return Image.open(BytesIO(png)).convert("RGB")


def challengers_face(board):
    return picture_on(board).getpixel(ON_THE_CHALLENGERS_FACE)


async def dealt_after_a_moment(live, channel=None):
    challenge = await live.run(live.ann, "challenge", channel, opponent=live.bob)
    await live.avatars_fetched()
    return await live.press(live.bob, challenge, "Accept")


async def test_the_first_board_has_the_face_which_is_fetched_once_and_small(live):
    path = live.ann.set_avatar(plain_picture(GREEN))
    board = await dealt_after_a_moment(live)
    assert challengers_face(board) == GREEN
    await live.flip_rounds(board, (live.ann, live.bob), 2)
    assert [(each.path, each.query) for each in live.discord.cdn_requests] == [(path, {"size": "128"})]


async def test_somebody_with_no_avatar_gets_their_initial_and_no_request(live):
    assert challengers_face(await dealt_after_a_moment(live)) == NO_FACE
    assert live.discord.cdn_requests == []


async def test_an_avatar_for_this_server_comes_first(live):
    live.ann.set_avatar(plain_picture(GREEN))
    live.ann.set_avatar(plain_picture(PINK), on_server=live.guild)
    assert challengers_face(await dealt_after_a_moment(live)) == PINK


async def test_no_answer_waits_for_an_avatar(live):
    live.ann.set_avatar(plain_picture(GREEN))
    live.discord.delay("GET", "/avatars/", 60)
    assert challengers_face(await live.deal()) == NO_FACE
    assert len(live.bot.avatars.under_way) == 1


async def test_a_new_avatar_shows_from_the_press_after_its_owners(live, rig):
    rig(LONG_GAME)
    live.ann.set_avatar(plain_picture(GREEN))
    board = await dealt_after_a_moment(live)
    live.ann.set_avatar(plain_picture(PINK))
    await live.press(live.ann, board, "Flip")
    await live.avatars_fetched()
    assert challengers_face(await live.press(live.bob, board, "Flip")) == PINK


@pytest.mark.parametrize("fault", [404, 429, 500, b"not a picture", plain_picture(GREEN)[:90], "huge"], ids=FAULTS)
async def test_an_avatar_that_fails_is_left_alone_for_a_while_and_stops_nothing(live, fault):
    path = live.ann.set_avatar(plain_picture(GREEN))
    if isinstance(fault, int):
        live.discord.fail("GET", "/avatars/", status=fault)
    else:
        live.discord.cdn[path] = plain_picture(GREEN, (2000, 2000)) if fault == "huge" else fault
    board = await dealt_after_a_moment(live)
    assert challengers_face(await live.press(live.ann, board, "Flip")) == NO_FACE
    await live.wait(60)
    assert live.channel.messages[-1].pings == {live.bob.id}, "the bot's own posts go on"
    assert len(live.discord.cdn_requests) == 1

    live.discord.cdn[path] = plain_picture(GREEN)
    live.clock.time += avatars.RETRY_SECONDS
    assert challengers_face(await dealt_after_a_moment(live, live.guild.channel())) == GREEN


async def test_text_boards_fetch_nothing(live):
    live.ann.set_avatar(plain_picture(GREEN))
    await live.run(live.mod, "settings", pictures=False)
    await live.flip_rounds(await dealt_after_a_moment(live), (live.ann, live.bob), 1)
    assert live.discord.cdn_requests == []


async def test_only_so_many_are_kept(live, monkeypatch):
    monkeypatch.setattr(avatars, "MOST_KEPT", 2)
    await live.restart()
    for member in (live.ann, live.bob, live.cy, live.ann):
        member.set_avatar(plain_picture(GREEN))
        await live.run(member, "challenge", live.guild.channel())
        await live.avatars_fetched()
    assert len(live.discord.cdn_requests) == 4


@pytest.mark.parametrize(
    ("variables", "fetches"),
    [
        ({}, True),
        ({"DISCORD_API_URL": "http://127.0.0.1:1/api"}, False),
        ({"DISCORD_API_URL": "http://127.0.0.1:1/api", "DISCORD_CDN_URL": "http://127.0.0.1:1/cdn"}, True),
    ],
)
def test_with_only_the_api_replaced_no_avatar_is_fetched(tmp_path, variables, fetches):
    assert load(variables, tmp_path / ".env").fetches_avatars == fetches


@both_databases
async def test_the_username_and_the_hash_are_in_a_download_and_survive_an_export(live, tmp_path):
    live.ann.set_avatar(plain_picture(PINK), on_server=live.guild)
    await live.deal()
    [file] = (await live.press(live.ann, await live.run(live.ann, "privacy"), "Download")).files.values()
    [server] = json.loads(file)["servers"]
    assert server["username"] == live.ann.username
    assert server["avatar"] == live.ann.server_avatar

    await move_by_export(live, tmp_path / "moved.db")
    await live.run(live.cy, "status")
    await live.avatars_fetched()
    assert challengers_face(await live.run(live.cy, "status")) == PINK


async def test_an_export_cannot_aim_a_request_elsewhere(tmp_path):
    member = {"kind": "member", "user_id": "1", "guild_id": "1", "name": "Ann", "avatar": "../../x"}
    async with open_database(tmp_path / "new.db") as db:
        with pytest.raises(BackupError, match='"avatar": expected a hash'):
            await restore(db, enumerate([{"kind": "export", "format": 5}, member, {"kind": "end"}]))


async def test_an_erasure_leaves_neither_the_hash_nor_the_face(live):
    live.ann.set_avatar(plain_picture(GREEN))
    board = await dealt_after_a_moment(live)
    await live.flip_rounds(board, (live.ann, live.bob), 2)
    await erase(live, live.ann)
    await live.wait(0)
    stored = json.dumps(await live.export())
    assert live.ann.avatar not in stored
    assert live.ann.username not in stored
    assert GREEN not in {colour for _, colour in picture_on(board).getcolors()}
    await dealt_after_a_moment(live)
    assert len(live.discord.cdn_requests) == 2, "it was no longer in memory"


async def test_a_podium_waits_for_its_faces(live):
    for member in (live.ann, live.bob):
        member.set_avatar(plain_picture(GREEN))
    await start(live, live.bob, minutes=10)
    [thread] = live.channel.threads
    await live.flip_rounds(thread.messages[-1], (live.ann, live.bob), 2)
    live.clock.time += 10 * 60
    await live.run(live.bob, "resign", thread)
    await live.restart()
    live.discord.delay("GET", "/avatars/", 0.1, times=2)
    await rest(live)
    [podium] = [each for each in live.channel.messages if "podium.png" in each.files]
    assert GREEN in {colour for _, colour in picture_on(podium).getcolors()}
