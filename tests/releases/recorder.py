"""A program that runs on a release's own code and stand-in, and prints as JSON what the release offers and leaves.

`python -m tests.support.releases` runs it. `bot`, `engine` and `tests` are the release's here, and not today's.
"""

import argparse
import asyncio
import json
import re
import sys
from importlib import import_module
from pathlib import Path

import yarl
from discord import Asset
from discord.gateway import DiscordWebSocket
from discord.http import Route

import engine
from tests.standin import StandIn
from tests.support.live import Live

RELEASE = Path(engine.__file__).parents[1]


def command_line_of(parser):
    """Return each command's flags, and the number of its other arguments."""
    [commands] = [each for each in parser._actions if isinstance(each, argparse._SubParsersAction)]
    return {
        name: {
            "flags": {flag: each.nargs != 0 for each in command._actions for flag in each.option_strings},
            "arguments": sum(not each.option_strings for each in command._actions),
        }
        for name, command in commands.choices.items()
    }


def without_texts(command):
    """Return a command, an option or a choice without its ids and what only people read."""
    return {
        key: [*map(without_texts, value)] if key in ("options", "choices") else value
        for key, value in command.items()
        if key not in ("description", "id", "application_id", "version") and not key.endswith("localizations")
    }


def interface(discord):
    config = import_module("bot.config" if (RELEASE / "bot/config.py").exists() else "bot.cli.config")
    source = "".join(path.read_text() for path in (RELEASE / "bot").rglob("*.py"))
    return {
        "slash_commands": [*map(without_texts, discord.commands)],
        "command_line": command_line_of(import_module("bot.cli.main")._parser()),
        "variables": list(config.VARIABLES),
        "buttons": sorted(re.findall(r'@button\("(\w+)"\)', source)),
        "engine": sorted(engine.__all__),
        "data_names": sorted(set(re.findall(r"`(\w+)`", (RELEASE / "docs/data.md").read_text()))),
    }


class Scene:
    """A server, with the people and the messages that a test will want by name."""

    def __init__(self, live):
        self.live = live
        self.people = {each.name: each for each in (live.ann, live.bob, live.cy, live.mod)}
        self.posts = {}
        self.views = []

    def members(self, *names):
        self.people |= {name: self.live.guild.member(name) for name in names}
        return [self.people[name] for name in names]

    async def run(self, member, command, **options):
        self.live.clock.time += 1
        return await self.live.run(member, command, self.live.guild.channel(), **options)

    async def deal(self, first, second, **options):
        return await self.live.press(second, await self.run(first, "challenge", opponent=second, **options), "Accept")

    async def play(self, board, players, rounds=500):
        """Play so many rounds of either mode by the board's buttons, or to the end."""
        for _ in range(rounds):
            for seat, player in enumerate(players):
                moves = [each for each in board.buttons.values() if re.match(r"cw:(flip|hold|flip_row):", each)]
                if not moves:
                    return board
                row = 0 if "cw:flip:" in moves[0] else seat
                await self.live.press(player, board, custom_id=board.components[row]["components"][0]["custom_id"])
        return board

    async def tournament(self, first, second):
        """Start a knockout of two, and return its bracket and the board of its final."""
        bracket = await self.run(first, "tournament")
        await self.live.press(second, bracket, "Join")
        await self.live.press(first, bracket, "Start")
        await self.live.wait(1)
        return bracket, bracket.channel.threads[0].messages[0]

    async def look(self, command, **options):
        self.live.clock.time += 1
        given = {key: self.people[value] if key == "player" else value for key, value in options.items()}
        message = await self.run(self.live.mod, command, **given)
        self.views.append({"command": command, "options": options, "text": message.text})
        self.posts[" ".join([command, *options.values()])] = message


async def change_settings(scene, has_tactics):
    await scene.run(scene.live.mod, "settings", turn_seconds=300)
    if has_tactics:
        await scene.run(scene.live.mod, "settings", timezone="Europe/Berlin")


async def finish_games(scene, has_tactics):
    live = scene.live
    ann = live.ann
    bob = live.bob
    cy = live.cy
    for players in ((ann, bob), (bob, cy), (cy, ann), (ann, bob)):
        scene.posts["result"] = await scene.play(await scene.deal(*players), players)
    resigned = await scene.play(await scene.deal(ann, cy), (ann, cy), 3)
    await live.run(cy, "resign", resigned.channel)
    scene.posts["won bracket"], final = await scene.tournament(ann, bob)
    await scene.play(final, (ann, bob))
    await live.wait(5)
    if has_tactics:
        for players in ((ann, cy), (bob, cy)):
            scene.posts["tactics result"] = await scene.play(await scene.deal(*players, mode="tactics"), players)
        scene.posts["daily result"] = await scene.play(await scene.run(ann, "daily"), (ann,))


async def leave_games(scene, has_tactics):
    live = scene.live
    posts = scene.posts
    di, ed, flo, gus, hal, ivy, jo, kit = scene.members("Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit")
    posts["board"] = await scene.play(await scene.deal(di, ed, rounds=10), (di, ed), 1)
    await live.press(di, posts["board"], "Flip")
    posts["bracket"], posts["final"] = await scene.tournament(flo, gus)
    posts["sign-up"] = await scene.run(hal, "tournament")
    posts["practice"] = await scene.run(ivy, "challenge", opponent=live.discord.bot, rounds=10)
    posts["offer"] = await scene.run(jo, "challenge", opponent=kit, rounds=10)
    if has_tactics:
        lee, max_, ned, oz, pest = scene.members("Lee", "Max", "Ned", "Oz", "Pest")
        posts["tactics"] = await scene.play(await scene.deal(lee, max_, mode="tactics"), (lee, max_), 1)
        await scene.play(posts["tactics"], (lee,), 1)
        posts["daily"] = await scene.play(await scene.run(live.bob, "daily"), (live.bob,), 2)
        slow = await scene.deal(ned, oz, pace="slow", rounds=10)
        await live.wait(1)
        posts["slow"] = slow.channel.threads[0].messages[0] if slow.channel.threads else slow
        await scene.run(live.ann, "block", player=pest)
        await scene.run(live.mod, "tournament", name="Friday", day="friday", time="8pm", weekly=True)


async def look_around(scene, has_tactics):
    for period in ("all", "month", "week"):
        await scene.look("leaderboard", period=period)
    for mode in ("tactics", "daily") if has_tactics else ():
        await scene.look("leaderboard", mode=mode)
    for player in ("Ann", "Bob", "Cy"):
        await scene.look("stats", player=player)
        await scene.look("history", player=player)
    for command in ("replay", "privacy", "help"):
        scene.posts[command] = await scene.run(scene.live.ann, command)


def world(scene):
    """Return the server as Discord would keep it through an upgrade."""
    discord = scene.live.discord
    answers = {}
    for interaction in discord.interactions.values():
        for message in interaction.messages:
            if message is not interaction.clicked:
                answers.setdefault(
                    message, {"id": interaction.id, "type": interaction.type, "to": interaction.member.name}
                )
    public = [message for channel in discord.channels.values() for message in channel.messages]
    return {
        "time": scene.live.clock.now(),
        "bot": discord.bot.id,
        "guild": scene.live.guild.id,
        "people": {name: [each.id, int(each.permissions)] for name, each in scene.people.items()},
        "channels": [[each.id, each.type, each.parent and each.parent.id] for each in discord.channels.values()],
        "posts": {name: message.id for name, message in scene.posts.items()},
        "messages": [
            {
                "id": message.id,
                "channel": message.channel.id,
                "private": message.private,
                "answers": answers.get(message),
                "files": list(message.files),
                "payload": {key: getattr(message, key) for key in ("content", "embeds", "components")},
            }
            for message in sorted({*public, *scene.posts.values()}, key=lambda message: message.id)
        ],
        "views": scene.views,
    }


async def record(address):
    async with StandIn(speed=10_000) as discord:
        Route.BASE = discord.api_url
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(discord.gateway_url)
        Asset.BASE = discord.api_url
        live = Live(discord, address if "://" in address else Path(address))
        await live.start()
        scene = Scene(live)
        has_tactics = hasattr(engine, "TacticsRecord")
        try:
            for step in (change_settings, finish_games, leave_games, look_around):
                await step(scene, has_tactics)
            await live.wait(1)
        finally:
            await live.stop()
        assert discord.violations == []
        print(json.dumps({"interface": interface(discord), "world": world(scene)}))


if __name__ == "__main__":
    asyncio.run(record(sys.argv[1]))
