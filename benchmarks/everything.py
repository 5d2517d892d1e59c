"""Every command, button and timer's job, as members who press at random come across them."""

import asyncio
import logging
import random
import time
from collections import defaultdict, deque
from statistics import mean, median

from discord import app_commands

from benchmarks.seeding import seed
from bot.core.clock import DAY
from bot.discord_ui.internals import use_addresses
from bot.discord_ui.sending.response import Response
from tests.standin import Permission, StandIn
from tests.standin.roles import Roles
from tests.support.live import Live, WrongableClock

PAST_GAMES = 100_000
STEPS = 8000
SLOWEST_SHOWN = 12
PAUSES = [0, 0, 1, 1, 1, 5, 5, 5, 30, 70, 700, 30_000]  # seconds
# These would leave the rest with less to work on, and big_jobs times them.
LEFT_OUT = {"erase_confirmed_button", "reset_rankings_button"}
# Buttons of earlier releases, and those that only a crowd or a chat outside servers would bring up.
RARE_BUTTONS = [
    "leaderboard:all:1",
    "ratings:month:0",
    "daily_ranking:week:0",
    "daily_table:{day}:0",
    "learn_choice:1",
    "arena_table:{id}",
    "resign:{id}",
]


async def everything(stack, new_database, report):
    """Report the times of the commands, buttons and jobs on a server with many past games, beside a new server's."""
    logging.disable(logging.WARNING)  # such as those about a message that has gone
    stack.callback(logging.disable, logging.NOTSET)
    new, large = [await _tour(new_database(), past) for past in (0, PAST_GAMES)]
    reached = {name for name, times in large.items() if times}
    report("commands, buttons and jobs that were timed", len(reached), note=f"of {len(large)}")
    print(f"    not reached: {', '.join(sorted(large.keys() - reached))}")
    report(
        f"the median of their medians with {PAST_GAMES:,} games, ms", median(median(large[name]) for name in reached)
    )
    for name in sorted(reached, key=lambda name: -mean(large[name]))[:SLOWEST_SHOWN]:
        on_new = f"{median(new[name]):.1f}" if new[name] else "not reached"
        note = f"longest {max(large[name]):.0f} of {len(large[name])}; on a new server {on_new}"
        report(f"  {name}, ms", median(large[name]), note=note)


async def _tour(address, past):
    """Let members act at random on a server with `past` games. Return the milliseconds of all they set off, by name.

    The stand-in shares the process, so its work is in those times.
    """
    clock = WrongableClock()
    clock.time = time.time()
    async with StandIn(speed=10_000, time_of_ids=clock.time_of_ids) as discord:
        use_addresses(discord.api_url, discord.gateway_url, discord.cdn_url)
        live = Live(discord, address, clock)
        await seed(address, [(live.guild.channel(), (live.ann, live.bob))], past, 1000, with_a_regular=True)
        await live.start()
        try:
            crowd = _Crowd(live, _start_timing(live.bot))
            await crowd.play()
        finally:
            await live.stop()
    return crowd.times


def _start_timing(bot):
    """Make the bot time each interaction and job. Return the lists, by name, to which it adds the milliseconds."""
    commands = [
        command.qualified_name for command in bot.tree.walk_commands() if isinstance(command, app_commands.Command)
    ]
    jobs = bot.scheduler._job_for
    names = *commands, *(f"{action}_button" for action in bot.buttons._routes), *(f"{kind}_job" for kind in jobs)
    times = defaultdict(list, {name: [] for name in names})
    admit = bot.gate.admit

    async def timed_admit(interaction):
        began = time.perf_counter()
        name = Response.to(interaction).name
        asyncio.current_task().add_done_callback(lambda _: times[name].append((time.perf_counter() - began) * 1000))
        return await admit(interaction)

    def timed_job(kind, job):
        async def run(timer):
            began = time.perf_counter()
            due_at = await job(timer)
            times[f"{kind}_job"].append((time.perf_counter() - began) * 1000)
            return due_at

        return run

    bot.gate.admit = timed_admit
    jobs.update({kind: timed_job(kind, job) for kind, job in jobs.items()})
    return times


class _Crowd:
    """Six admins, of whom the first has played a tenth of the server's games."""

    def __init__(self, live, times):
        self.times = times
        self._live = live
        self._dice = random.Random(1)
        powers = Permission.MANAGE_GUILD | Permission.MANAGE_MESSAGES
        self._members = [live.guild.member("Member", powers, id=live.guild.id + number) for number in range(6)]
        self._channels = [live.guild.channel() for _ in range(3)] + [live.discord.guild().channel()]
        self._answers = deque(maxlen=12)  # each with the member who got it

    async def play(self):
        """Set up the server, and then take random steps: a command or a press, and now and then a pause."""
        live = self._live
        channel = self._channels[0]
        await live.run(self._members[0], "settings", channel, daily_channel=channel, announcements=channel)
        role = Roles(live.guild).add(mentionable=True)
        await live.answer(live.guild.roles.slash(self._members[0], channel, "settings", ping_role=role))
        for step in range(STEPS):
            wants_to_type = self._dice.random() < 0.25
            buttons = [] if wants_to_type else self._buttons()
            if buttons:
                await self._press_one_of(buttons)
            else:
                await self._type_a_command()
            if step % 10 == 0:
                await live.wait(self._dice.choice(PAUSES))

    async def _type_a_command(self):
        """Have a random member type a random command in a random channel."""
        member, other = self._dice.sample(self._members, 2)
        pick = self._dice.choice
        mode = pick(["classic", "tactics"])
        with_options = [
            ("challenge", {"opponent": other, "mode": mode, "rounds": pick([2, 10, 30])}),
            ("challenge", {"opponent": other, "pace": "slow"}),
            ("challenge", {"level": pick(["captain", "general"]), "rounds": 4}),
            ("tournament", {"format": "arena", "minutes": 10}),
            ("leaderboard", {"mode": pick([mode, "daily"]), "period": pick(["all", "month", "week"])}),
            ("stats", {"player": other}),
            ("history", {"player": other}),
            ("moderate ban", {"player": self._members[-1]}),
            ("moderate unban", {"player": self._members[-1]}),
            ("moderate void", {"game": str(10**7 + self._dice.randrange(PAST_GAMES))}),
            ("moderate reset", {}),
        ]
        plain = [(name, {}) for name in self.times if not name.endswith(("_button", "_job")) and " " not in name]
        command, options = pick(with_options + plain)
        await self._await_answer(member, member.slash(pick(self._channels), command, **options))

    def _buttons(self):
        """Return each button on a recent message, with a member who might press it."""
        threads = [thread for channel in self._channels for thread in channel.threads[-2:]]
        public = [
            message for place in (*self._channels, *threads) for message in place.messages[-3:] if not message.private
        ]
        seen = [*self._answers, *((self._dice.choice(self._members), message) for message in public)]
        buttons = []
        for member, message in seen:
            if message.deleted or message.channel.archived:
                continue
            for custom_id in message.buttons.values():
                if _name_of(custom_id) not in LEFT_OUT:
                    buttons.append((member, message, custom_id))
        return buttons

    async def _press_one_of(self, buttons):
        """Press one of the buttons at random. Prefer moves, so that games end, and then what is least pressed."""
        weights = []
        for _, _, custom_id in buttons:
            name = _name_of(custom_id)
            if name in ("flip_button", "hold_button"):
                weights.append(0.2)
            else:
                weights.append(1 / (1 + len(self.times[name])))
        [(member, message, custom_id)] = self._dice.choices(buttons, weights)
        if _name_of(custom_id) in ("auto_button", "tournament_details_button") and self._dice.random() < 0.5:
            day = int(self._live.clock.time // DAY)
            custom_id = "cw:" + self._dice.choice(RARE_BUTTONS).format(id=custom_id.split(":")[2], day=day)
        await self._await_answer(member, member.click(message, custom_id=custom_id))

    async def _await_answer(self, member, interaction):
        """Wait for the answer and for the bot to settle. Remember the answer if it has buttons to press later."""
        await interaction.wait(timeout=60)
        await self._live.settle()
        if interaction.message.buttons and (member, interaction.message) not in self._answers:
            self._answers.append((member, interaction.message))


def _name_of(custom_id):
    """Return the name under which a button's times are kept, such as `flip_button`."""
    return f"{custom_id.split(':')[1]}_button"
