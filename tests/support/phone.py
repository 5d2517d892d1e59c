"""Posts as a phone shows them: simcord's preview in Chromium, 390 px wide."""

import shutil
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from playwright.async_api import async_playwright

from bot.cli.demo.simulation import SkippingClock, simulation
from bot.core.wording import Wording
from bot.discord_ui.sending.messages import build_message
from tests.support.needs import need
from tests.support.positions import NOW

_POSTS_A_PAGE = 50
_APART_SECONDS = 600  # or the preview puts posts under one author line
_POSTS = "#channel-message-list > [data-message-id]:has(.component-button)"
_HEIGHTS = """messages => messages.map(message =>
    [...message.querySelectorAll('.component-button')].at(-1).getBoundingClientRect().bottom
    - message.querySelector('.message-header').getBoundingClientRect().top)"""
_BUTTONS_ON_EACH_LINE = """message => Object.values(Object.groupBy(
    message.querySelectorAll('.component-button'), button => 'at ' + button.getBoundingClientRect().top
)).map(line => line.length)"""
_DRAWN = """() => window.simcordPreview?.ready && document.fonts.status === 'loaded'
    && [...document.querySelectorAll('.embed-image')].every(image => image.offsetHeight)"""


class Phone:
    def __init__(self, sim, page):
        self._sim = sim
        self.page = page

    async def heights(self, posts):
        """Return the height of each named post, from its author line to its buttons."""
        in_order = list(posts.values())
        heights = []
        for first in range(0, len(in_order), _POSTS_A_PAGE):
            async with self.showing(in_order[first : first + _POSTS_A_PAGE]) as shown:
                heights += await shown.evaluate_all(_HEIGHTS)
        return dict(zip(posts, heights, strict=True))

    async def buttons_on_each_line(self, post):
        async with self.showing([post]) as shown:
            return await shown.evaluate(_BUTTONS_ON_EACH_LINE)

    @asynccontextmanager
    async def showing(self, posts):
        sim = self._sim
        member = self._sim.members[0]
        channel = sim.channel.guild.create_text_channel("phone")
        for post in posts:
            await sim.env.advance_time(_APART_SECONDS)
            message = build_message(lambda _, post=post: post, Wording("en-US"))
            await sim.bot.get_partial_messageable(channel.id).send(**message.for_send())
        now = datetime.fromtimestamp(NOW, UTC)
        async with sim.env.preview(channel, viewers=[member], layout="channel", presentation_time=now) as preview:
            await self.page.goto(preview.url)
            await self.page.wait_for_function(_DRAWN)
            yield self.page.locator(_POSTS)


@asynccontextmanager
async def phone():
    """Yield a `Phone`. This is no fixture, since simcord must start and stop in one task."""
    chromium = need(shutil.which("chromium"), "Chromium")
    async with simulation(SkippingClock(0), None, pictures=True) as sim, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        yield Phone(sim, await browser.new_page(viewport={"width": 390, "height": 844}))
        await browser.close()
