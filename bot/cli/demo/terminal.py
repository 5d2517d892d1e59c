"""The demo in a terminal: what the channel would show."""

import re
import time
from itertools import cycle

import discord
import simcord
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from bot.cli.demo.crowd import Crowd
from bot.cli.demo.simulation import Simulation, SkippingClock, button_labels, button_rows, simulation
from bot.core.wording import AS_TEXT
from bot.games.model.deadlines import AUTO_WAR_SECONDS

_PANEL_WIDTH = 78


class Screen:
    """A terminal in place of the channel. It prints what members do, and what the bot answers."""

    def __init__(self, sim: Simulation, clock: SkippingClock) -> None:
        self.console = Console(markup=False, emoji=False, highlight=False)
        self._sim = sim
        self._clock = clock

    async def type_command(
        self, member: simcord.MemberActor, command: str, **options: simcord.MemberActor
    ) -> discord.Message:
        """Have the member type a slash command. Print that, and print and return the bot's answer."""
        typed = "".join(f" {name}: @{value.name}" for name, value in options.items())
        self.console.print(f"\n{member.name} types /{command}{typed}", style="dim")
        return self._show_answer(await member.slash(self._sim.channel, command, **options))

    async def press(self, member: simcord.MemberActor, message: discord.Message, label: str) -> discord.Message:
        """Have the member press a button of the message. Print that, and print and return the bot's answer."""
        self.console.print(f"\n{member.name} presses {label}", style="dim")
        return self._show_answer(await member.click(message, label=label))

    def show(self, message: discord.Message) -> None:
        """Print a message: its content, each embed as a panel, and its buttons."""
        if message.content:
            self.console.print(self._render(message.content))
        for embed in message.embeds:
            fields = [f"**{field.name}**\n{field.value}" for field in embed.fields]
            parts = [embed.description, *fields, embed.footer.text]
            text = self._render("\n\n".join(part for part in parts if part))
            title = Text(embed.title or "")
            colour = str(embed.colour)
            self.console.print(Panel(text, title=title, title_align="left", border_style=colour, width=_PANEL_WIDTH))
        for row in button_rows(message):
            self.console.print(" ".join(f"[ {button.label} ]" for button in row))

    def _show_answer(self, result: simcord.InteractionResult) -> discord.Message:
        assert result.response
        message = result.response.message
        self.show(message)
        return message

    def _render(self, markdown: str) -> Text:
        """Turn Discord's markup, as much of it as the bot uses, into text for the terminal."""
        for member in self._sim.members:
            markdown = markdown.replace(member.mention, f"@{member.name}")
        markdown = re.sub(r"^> ", "┃ ", markdown, flags=re.MULTILINE)
        markdown = re.sub(r"<t:(\d+):R>", lambda match: self._from_now(int(match[1])), markdown)
        # Keep only the words of a link, and drop the marks of code, strikethrough and escapes.
        markdown = re.sub(r"\[(.*?)\]\(.*?\)|`|~~|\\", lambda match: match[1] or "", markdown.replace(AS_TEXT, ""))
        return Text.assemble(*zip(markdown.split("**"), cycle(["", "bold"])))

    def _from_now(self, timestamp: int) -> str:
        """Say how far ahead a timestamp is, in minutes by the demo's clock."""
        minutes = round((timestamp - self._clock.now()) / 60)
        return "in a minute" if minutes == 1 else f"in {minutes} minutes"


async def show(*, tournament: bool, seed: str | None) -> None:
    """Print a whole game or a tournament, and then the leaderboard."""
    clock = SkippingClock(time.time())
    async with simulation(clock, seed, pictures=False) as sim:
        screen = Screen(sim, clock)
        screen.console.print("A simulation: the real bot on a made-up server. Nothing is sent to Discord or kept.")
        if tournament:
            await _play_tournament(sim, screen, clock)
        else:
            await _play_game(sim, screen)
        await screen.type_command(sim.members[0], "leaderboard")


async def _play_game(sim: Simulation, screen: Screen) -> None:
    """Have North and South play a game of Classic by typing /flip, and show its details at the end."""
    north, south, *_ = sim.members
    offer = await screen.type_command(north, "challenge", opponent=south)
    board = await screen.press(south, offer, "Accept")
    while "Rematch" not in button_labels(board):
        await screen.type_command(north, "flip")
        board = await screen.type_command(south, "flip")
    await screen.press(north, board, "Details")


async def _play_tournament(sim: Simulation, screen: Screen, clock: SkippingClock) -> None:
    """Have all the members play a knockout on Auto. Show the bracket as it changes, and then the champion."""
    opener, *others = sim.members
    sign_up = await screen.type_command(opener, "tournament")
    await Crowd(sim, others).play_along()
    screen.console.print(f"\n{', '.join(member.name for member in others)} press Join")
    bracket = await screen.press(opener, sign_up, "Start")
    everybody = Crowd(sim, sim.members)
    # The champion is the only one whom the bot mentions in the channel itself.
    while not sim.channel.history()[-1].raw_mentions:
        clock.time += AUTO_WAR_SECONDS
        await sim.bot.scheduler.catch_up()
        await everybody.play_along()
        current = next(message for message in sim.channel.history() if message.id == bracket.id)
        if current.embeds != bracket.embeds:
            bracket = current
            screen.show(bracket)
    screen.show(sim.channel.history()[-1])
