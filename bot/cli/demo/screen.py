"""A terminal in place of the channel, for the demo."""

import re

import discord
import simcord
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from bot.cli.demo.simulation import Simulation, SkippingClock, button_rows
from bot.core.wording import AS_TEXT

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
