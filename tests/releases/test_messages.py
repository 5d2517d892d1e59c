"""Seeded games of each kind, against a record of every message that they leave.

After a change that is meant to show, run this with RECORD=1, and read the difference in git.
"""

import os

import pytest

from tests.standin import Permission
from tests.support.decks import FIXTURES
from tests.support.tactics import choose, is_in_play, match_id


class Transcript:
    """A record of the messages that each step leaves.

    Each step takes a second, so its ids and its deal do not depend on the steps before.
    """

    def __init__(self, live):
        self.live = live
        self.lines = []
        self._shown = {}
        self._private = []

    async def run(self, member, command, channel=None, **options):
        return await self._step(f"{member.name}: /{command}", self.live.run(member, command, channel, **options))

    async def press(self, member, message, label):
        return await self._step(f"{member.name}: {label}", self.live.press(member, message, label))

    async def choose(self, member, board, seat, place):
        return await self._step(f"{member.name}: card {place + 1}", choose(self.live, member, board, seat, place))

    async def wait(self, seconds):
        await self._step(f"{seconds} s pass", self.live.wait(seconds))

    async def deal(self, channel=None, **options):
        challenge = await self.run(self.live.ann, "challenge", channel, opponent=self.live.bob, **options)
        return await self.press(self.live.bob, challenge, "Accept")

    async def _step(self, title, step):
        self.live.clock.time += 1
        answer = await step
        await self.live.wait(0.5)
        if answer and answer.private:
            self._private.append(answer)
        public = [each for channel in self.live.discord.channels.values() for each in channel.messages]
        shown = {each.id: _described(each) for each in (*public, *self._private) if not each.deleted}
        self.lines.append(f"\n=== {title}")
        self.lines += [f"--- deleted: {text.splitlines()[1]}" for key, text in self._shown.items() if key not in shown]
        self.lines += sorted(text for key, text in shown.items() if self._shown.get(key) != text)
        self._shown = shown
        return answer


def _described(message):
    head = f"--- {'private' if message.private else 'public'}, pings {len(message.pings)}"
    head += ", silent" * message.silent
    pictures = [f"[picture: {each['image']['description']}]" for each in message.embeds if "image" in each]
    buttons = [f"[{label}]({custom_id})" for label, custom_id in message.buttons.items()]
    return "\n".join(filter(None, [head, message.text, *pictures, " ".join(buttons)]))


async def classic(t, live):
    ann = live.ann
    bob = live.bob
    await t.press(bob, await t.run(ann, "challenge", opponent=bob), "Decline")
    await t.run(ann, "challenge")
    await t.press(bob, await t.run(bob, "flip"), "Accept")
    for player in (ann, bob, bob):
        await t.run(player, "flip")
    await t.wait(60)
    board = await t.run(bob, "status")
    await t.run(live.cy, "status")
    await t.press(bob, board, "Details")
    await t.press(bob, board, "Auto")
    while "Rematch" not in board.buttons:
        await t.wait(4)
    await t.press(ann, board, "Details")
    await t.press(ann, board, "Rematch")
    await t.run(ann, "games")
    await t.press(bob, board, "Rematch")
    await t.run(bob, "flip")
    await t.run(ann, "resign")
    for command in ("leaderboard", "stats", "history"):
        await t.run(ann, command)
    await t.press(ann, await t.run(ann, "replay", game=str(match_id(board))), "▶ Next")
    await t.press(live.mod, await t.run(live.mod, "moderate void", game=str(match_id(board))), "Confirm")
    await t.run(ann, "stats")


async def tactics(t, live):
    await t.deal(mode="tactics")
    await t.wait(600)
    await t.wait(120)
    await t.run(live.mod, "settings", threads="always", pictures=False)
    await t.deal(mode="tactics")
    [board] = live.channel.threads[0].messages
    for number in range(6):
        await t.choose((live.ann, live.bob)[number % 2], board, number % 2, number % 4)
    await t.run(live.ann, "flip")
    await t.press(live.bob, await t.run(live.bob, "resign"), "Confirm")
    await t.wait(10)
    await t.press(live.ann, board, "Review")
    await t.run(live.ann, "leaderboard", mode="tactics")


async def against_the_bot(t, live):
    ann = live.ann
    board = await t.press(ann, await t.run(ann, "challenge", opponent=live.discord.bot), "Flip")
    board = await t.press(ann, await t.run(ann, "challenge", level="general"), "Confirm")
    await t.choose(ann, await t.press(ann, board, "Flip"), 0, 1)
    await t.press(ann, await t.press(ann, await t.press(ann, board, "Auto"), "Confirm"), "Share")
    board = await t.run(ann, "daily")
    while is_in_play(board):
        await t.choose(ann, board, 0, 0)
    await t.press(ann, board, "Share")
    await t.run(ann, "leaderboard", mode="daily")
    await t.run(ann, "history")


async def slow_and_elsewhere(t, live):
    await t.deal(pace="slow")
    [board] = live.channel.threads[0].messages
    for player in (live.bob, live.ann, live.ann):
        await t.press(player, board, "Flip")
    for seconds in (70, 86_400, 86_400, 70):
        await t.wait(seconds)
    await t.press(live.mod, await t.run(live.mod, "end", live.channel.threads[0]), "Confirm")
    await t.press(live.ann, await t.run(live.ann, "challenge", live.discord.dm_with_bot(live.ann)), "Flip")
    closed = live.guild.channel()
    closed.deny(Permission.EMBED_LINKS, live.discord.bot)
    await t.deal(closed)


async def tournament(t, live):
    sign_up = await t.run(live.ann, "tournament", name="Cup")
    for player in (live.bob, live.cy):
        await t.press(player, sign_up, "Join")
    await t.run(live.bob, "flip")
    await t.press(live.ann, sign_up, "Start")
    await t.run(live.mod, "status")
    await t.run(live.mod, "end")
    for player in (live.ann, live.bob, live.cy):
        await t.run(player, "resign")
    for stage in range(2):
        thread = live.channel.threads[stage]
        board = thread.messages[0]
        players = [each for each in (live.ann, live.bob, live.cy) if each.id in board.pings]
        for player in players * 2:
            await t.press(player, board, "Flip")
        await t.run(players[0], "resign", thread)
        await t.wait(5)
    await t.run(live.mod, "tournament", day="friday", time="8pm", weekly=True)
    await t.press(live.mod, await t.run(live.mod, "end"), "Confirm")
    await t.run(players[1], "stats")


@pytest.mark.parametrize("play", [classic, tactics, against_the_bot, slow_and_elsewhere, tournament])
async def test_the_messages_are_as_recorded(live, play):
    transcript = Transcript(live)
    recorded = FIXTURES / "messages" / f"{play.__name__}.txt"
    await play(transcript, live)
    text = "\n".join(transcript.lines) + "\n"
    if os.environ.get("RECORD"):
        recorded.write_text(text, encoding="utf-8")
    assert text == recorded.read_text(encoding="utf-8"), "if the change is meant, run this file again with RECORD=1"
