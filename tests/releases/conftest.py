"""Fixtures that bring back, without git, what a release left: its database, its export and its server's messages."""

import json
import shutil
from types import SimpleNamespace

import asyncpg
import pytest

from tests.standin.channels import Channel
from tests.standin.messages import EPHEMERAL
from tests.support.releases import RECORDED
from tests.support.stored import url_of


@pytest.fixture(params=RECORDED)
def recorded(request):
    """Return the folder of a release's fixtures. The test runs once for each release."""
    return RECORDED[request.param]


@pytest.fixture
def interface(recorded):
    """Return the names that the release offered: commands, flags, variables, buttons and those of its docs."""
    return json.loads((recorded / "interface.json").read_text(encoding="utf-8"))


@pytest.fixture
def left(recorded, address):
    """Return the folder with what the release left on the test's kind of database."""
    return recorded / ("postgres" if isinstance(address, str) else "sqlite")


@pytest.fixture
def empty_address(request, address, tmp_path):
    if isinstance(address, str):
        return request.getfixturevalue("postgres_server").new_database()
    return tmp_path / "left.db"


@pytest.fixture(params=["upgraded", "restored"])
async def old_address(request, left, empty_address, cli):
    """Return the address of the release's own database, or of one into which its export was restored."""
    if request.param == "restored":
        ran = await cli("import", left / "export.jsonl", DATABASE_URL=url_of(empty_address))
        assert ran.status == 0, ran.err
    elif isinstance(empty_address, str):
        connection = await asyncpg.connect(empty_address)
        await connection.execute((left / "dump.sql").read_text(encoding="utf-8"))
        await connection.close()
    else:
        shutil.copyfile(left / "war.db", empty_address)
    return empty_address


def post_again(channel, stored, people):
    """Put a stored message into its channel, under the id that it had."""
    payload = stored["payload"] | {"flags": EPHEMERAL * stored["private"]}
    message = channel.post(payload, dict.fromkeys(stored["files"], b"-"), by_interaction=True)
    channel.by_id.pop(message.id, None)
    message.id = stored["id"]
    if not message.private:
        channel.by_id[message.id] = message
    if answered := stored["answers"]:
        message.interaction_metadata = {
            "id": str(answered["id"]),
            "type": answered["type"],
            "user": people[answered["to"]].user_json(),
            "authorizing_integration_owners": {"0": str(channel.guild.id)},
        }
    return message


@pytest.fixture
async def server(live, left, old_address):
    """Start today's bot on what the release left, and yield that server's `people`, `posts`, `messages` and `views`."""
    stored = json.loads((left / "server.json").read_text(encoding="utf-8"))
    await live.stop()
    discord = live.discord
    discord.bot.id = stored["bot"]
    guild = live.guild
    guild.id = stored["guild"]
    people = {name: guild.member(name, permissions, id=key) for name, (key, permissions) in stored["people"].items()}
    for key, kind, parent in stored["channels"]:
        Channel(guild, "cards", kind, live.channel.permissions, discord.channels.get(parent), key)
    messages = {each["id"]: post_again(discord.channels[each["channel"]], each, people) for each in stored["messages"]}
    live.address = old_address
    live.clock.time = stored["time"] + 16 * 60  # the release's tokens, which this stand-in never gave, have expired
    await live.start()
    await live.wait(0)
    posts = {name: messages[key] for name, key in stored["posts"].items()}
    yield SimpleNamespace(people=people, posts=posts, messages=list(messages.values()), views=stored["views"])
    await live.settle()
    for message in messages.values():
        message.delete()  # `live` would hold them to today's rule, that every message has a line of text
