"""The demo in a terminal: what the channel would show."""

import re
import time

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
    def __init__(self, sim: Simulation, clock: SkippingClock) -> None:
        self.console = Console(markup=False, emoji=False, highlight=False)
        self._sim = sim
        self._clock = clock

    async def type(self, member: simcord.MemberActor, command: str, **options: simcord.MemberActor) -> discord.Message:
        typed = "".join(f" {name}: @{value.name}" for name, value in options.items())
        self.console.print(f"\n{member.name} types /{command}{typed}", style="dim")
        return self._answered(await member.slash(self._sim.channel, command, **options))

    async def press(self, member: simcord.MemberActor, message: discord.Message, label: str) -> discord.Message:
        self.console.print(f"\n{member.name} presses {label}", style="dim")
        return self._answered(await member.click(message, label=label))

    def show(self, message: discord.Message) -> None:
        if message.content:
            self.console.print(self._rendered(message.content))
        for embed in message.embeds:
            fields = [f"**{field.name}**\n{field.value}" for field in embed.fields]
            text = self._rendered("\n\n".join(filter(None, [embed.description, *fields, embed.footer.text])))
            title, colour = Text(embed.title or ""), str(embed.colour)
            self.console.print(Panel(text, title=title, title_align="left", border_style=colour, width=_PANEL_WIDTH))
        for row in button_rows(message):
            self.console.print(" ".join(f"[ {each.label} ]" for each in row))

    def _answered(self, result: simcord.InteractionResult) -> discord.Message:
        assert result.response
        self.show(message := result.response.message)
        return message

    def _rendered(self, markdown: str) -> Text:
        """As much of Discord's markup as the bot uses."""
        for member in self._sim.members:
            markdown = markdown.replace(member.mention, f"@{member.name}")
        markdown = re.sub(r"^> ", "┃ ", markdown, flags=re.MULTILINE)
        markdown = re.sub(r"<t:(\d+):R>", lambda found: self._from_now(int(found[1])), markdown)
        markdown = re.sub(r"\[(.*?)\]\(.*?\)|`|~~|\\", lambda found: found[1] or "", markdown.replace(AS_TEXT, ""))
        return Text.assemble(*((part, "bold" if at % 2 else "") for at, part in enumerate(markdown.split("**"))))

    def _from_now(self, at: int) -> str:
        minutes = round((at - self._clock.now()) / 60)
        return "in a minute" if minutes == 1 else f"in {minutes} minutes"


async def show(*, tournament: bool, seed: str | None) -> None:
    clock = SkippingClock(time.time())
    async with simulation(clock, seed, pictures=False) as sim:
        screen = Screen(sim, clock)
        screen.console.print("A simulation: the real bot on a made-up server. Nothing is sent to Discord or kept.")
        await (_tournament(sim, screen, clock) if tournament else _game(sim, screen))
        await screen.type(sim.members[0], "leaderboard")


async def _game(sim: Simulation, screen: Screen) -> None:
    north, south, *_ = sim.members
    offer = await screen.type(north, "challenge", opponent=south)
    board = await screen.press(south, offer, "Accept")
    while "Rematch" not in button_labels(board):
        await screen.type(north, "flip")
        board = await screen.type(south, "flip")
    await screen.press(north, board, "Details")


async def _tournament(sim: Simulation, screen: Screen, clock: SkippingClock) -> None:
    opener, *others = sim.members
    sign_up = await screen.type(opener, "tournament")
    await Crowd(sim, others).play_along()
    screen.console.print(f"\n{', '.join(each.name for each in others)} press Join")
    bracket = await screen.press(opener, sign_up, "Start")
    everybody = Crowd(sim, sim.members)
    # The champion is the only one whom the bot mentions in the channel itself.
    while not (last := sim.channel.history()[-1]).raw_mentions:
        clock.time += AUTO_WAR_SECONDS
        await sim.bot.scheduler.catch_up()
        await everybody.play_along()
        current = next(each for each in sim.channel.history() if each.id == bracket.id)
        if current.embeds != bracket.embeds:
            screen.show(bracket := current)
    screen.show(last)
