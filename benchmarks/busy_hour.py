"""How much noise a busy hour makes in one channel, beside the release.

Sixty members, of whom a fifth type their flips, play 24 games among themselves and a knockout of eight. Four challenges
go unanswered, there are forty look-ups and twelve daily deals, and some of those are shared. Both bots get the same
members and the same times, but deal their own cards.
"""

import asyncio
import random
import re
from typing import NamedTuple

from benchmarks.fast_server import FastServer
from tests.standin import Permission
from tests.standin.roles import Roles
from tests.support.releases import VERSION_2
from tests.support.tactics import is_in_play, rows

SPEED = 20
HOUR = 60 * 60
MEMBERS = 60
GAMES = 31
LOOK_UPS = ["stats", "history", "replay", "leaderboard"]


class Noise(NamedTuple):
    """The counts of what the bot posted in the hour."""

    posted: int  # in the channel itself, deleted since or not
    remaining: int  # with the lines that Discord writes about threads
    notifying: int  # of those posted: the ones that reach everybody who chose All Messages
    pings: int  # of a person or a role, in the threads too


async def busy_hour(stack, new_database, report):
    """Report the posts and pings of a busy hour, beside release 2.0's."""
    servers = [await FastServer.start(stack, new_database(), SPEED, release) for release in (None, VERSION_2)]
    today, released = await asyncio.gather(*(BusyHour(server).play() for server in servers))
    report("a busy hour: posts in the channel", today.posted, note=f"2.0: {released.posted}")
    report("  messages that stay there", today.remaining, note=f"2.0: {released.remaining}")
    report("  pings, in the threads too", today.pings, note=f"2.0: {released.pings}")
    report("  posts that notify everybody", today.notifying, note=f"2.0: {released.notifying}")
    report("    over 2.0's", today.notifying / released.notifying, 0.333)


class BusyHour:
    """One scripted hour of a server's members."""

    def __init__(self, server):
        self._server = server
        self._channel = server.channel
        self._members = {f"M{number:02}": server.guild.member(f"M{number:02}") for number in range(MEMBERS)}
        self._dice = random.Random(1)
        self._typists = set(self._dice.sample(list(self._members.values()), MEMBERS // 5))
        self._flips_made = set()

    async def play(self):
        """Play the hour, check that all its games were played, and return how much noise it made."""
        server = self._server
        roles = Roles(server.guild)
        admin = server.guild.member("Admin", Permission.MANAGE_GUILD)
        await roles.slash(admin, self._channel, "settings", ping_role=roles.add(mentionable=True))
        await asyncio.gather(self._keep_flipping(), *self._script())
        server.assert_no_fault()
        games = {custom_id.split(":")[2] for _, custom_id in self._flips_made}
        assert len(games) == GAMES, f"{len(games)} games were played"

        posted = self._channel.ever_posted
        in_threads = [message for thread in self._channel.threads for message in thread.ever_posted]
        return Noise(
            posted=len(posted),
            remaining=len(self._channel.messages) + sum(thread.left_a_line for thread in self._channel.threads),
            notifying=sum(not message.silent for message in posted),
            pings=sum(len(message.pings) for message in posted + in_threads),
        )

    def _script(self):
        """Return all that the members set out to do, each at its time."""
        dice = self._dice
        everybody = list(self._members.values())
        free = iter(dice.sample(everybody, MEMBERS))
        ways_to_meet = [self._challenge_by_name] * 12 + [self._find_a_game] * 8 + [self._challenge_anyone] * 4
        plans = [(meet, next(free), next(free), dice.uniform(5, 90)) for meet in ways_to_meet]
        plans.append((self._knockout, [next(free) for _ in range(8)]))
        left_over = list(free)
        plans += [(self._go_unanswered, member, left_over[index - 1]) for index, member in enumerate(left_over)]
        plans += [(self._look_up, dice.choice(everybody), dice.choice(LOOK_UPS), number < 8) for number in range(40)]
        plans += [(self._daily_deal, member, number < 6) for number, member in enumerate(dice.sample(everybody, 12))]
        return [self._after(dice.uniform(0, 0.75 * HOUR), *plan) for plan in plans]

    async def _after(self, seconds, act, *args):
        await self._server.sleep(seconds)
        await act(*args)

    async def _challenge_by_name(self, first, second, delay):
        challenge = (await first.slash(self._channel, "challenge", opponent=second)).message
        await self._server.sleep(delay)
        await second.click(challenge, "Accept")

    async def _challenge_anyone(self, first, second, delay):
        """Have `first` challenge anyone, and `second` accept. A round limit of its own keeps other searches off it."""
        rounds = 45 + list(self._members.values()).index(first)
        challenge = (await first.slash(self._channel, "challenge", rounds=rounds)).message
        await self._server.sleep(delay)
        await second.click(challenge, "Accept")

    async def _find_a_game(self, first, second, delay):
        """Have both members press Find a game, `delay` seconds apart."""
        for member in (first, second):
            await member.click((await member.slash(self._channel, "play")).message, "Find a game")
            await self._server.sleep(delay)

    async def _knockout(self, entrants):
        """Have the first entrant open a tournament, and start it once the others have joined."""
        sign_up = (await entrants[0].slash(self._channel, "tournament")).message
        for member in entrants[1:]:
            await self._server.sleep(10)
            await member.click(sign_up, "Join")
        await entrants[0].click(sign_up, "Start")

    async def _go_unanswered(self, member, opponent):
        await member.slash(self._channel, "challenge", opponent=opponent)

    async def _look_up(self, member, command, shares):
        """Have the member type the command, and with `shares` press Share if the answer offers it."""
        answer = (await member.slash(self._channel, command)).message
        if shares and "Share" in answer.buttons:
            await member.click(answer, "Share")

    async def _daily_deal(self, member, shares):
        """Have the member play the daily deal to its end, always by the first card, and with `shares` share it."""
        board = (await member.slash(self._channel, "daily")).message
        while "Share" not in board.buttons:
            if is_in_play(board):
                await member.click(board, custom_id=rows(board)[0][0]["custom_id"])
            await self._server.sleep(6)
        if shares:
            await member.click(board, "Share")

    async def _keep_flipping(self):
        """Have each player flip a few seconds after their board asks for it, until the hour and its games are over."""
        last_flip_at = 0
        while self._server.now() < max(HOUR, last_flip_at + 60) + 60:
            await self._server.sleep(3)
            for place in (self._channel, *self._channel.threads):
                for board in (message for message in place.messages if "Flip" in message.buttons):
                    last_flip_at = self._server.now()
                    self._flip_for_one(board)

    def _flip_for_one(self, board):
        """Flip for one of the players named on the board who has not yet flipped in this round."""
        names = list(dict.fromkeys(re.findall(r"M\d\d", board.text)))
        for member in map(self._members.get, self._dice.sample(names, len(names))):
            if (member, board.buttons["Flip"]) not in self._flips_made:
                self._flips_made.add((member, board.buttons["Flip"]))
                if member in self._typists:
                    member.slash(board.channel, "flip")
                else:
                    member.click(board, "Flip")
                return
