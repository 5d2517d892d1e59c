"""What works in any discord.py bot works in this one."""

import asyncio
import re

import pytest

from bot.core.post import Button, Post
from bot.core.wording import Wording
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Cog
from bot.discord_ui.sending.messages import build_message
from tests.standin.process import ROOT
from tests.support.texts import TEXTS


@pytest.fixture
async def plain_cog(live):
    await live.bot.load_extension("tests.discord_ui.plain_cog")


async def test_a_button_with_postponed_annotations(live, plain_cog):
    message = await live.run(live.ann, "count")
    assert (await live.press(live.bob, message, "More")).text == "2 WEEK"


async def test_a_cooldown_is_a_kind_refusal(live, plain_cog):
    assert (await live.run(live.ann, "hello")).text == "Hello"
    refused = await live.run(live.ann, "hello")
    assert re.fullmatch(TEXTS.COOLDOWN.format(seconds=r"\d+"), refused.text)
    assert refused.private


async def test_any_other_check_is_a_kind_refusal(live, plain_cog):
    assert (await live.run(live.ann, "never")).text == TEXTS.NOT_ALLOWED


async def test_a_plain_view_gets_its_clicks(live, plain_cog):
    message = await live.run(live.ann, "hello")
    before = len(live.discord.requests)
    assert (await live.press(live.bob, message, "Wave")).text == "Waved"
    await asyncio.sleep(0.05)
    assert len(live.discord.requests) == before + 1


@pytest.mark.logs_error
async def test_an_error_after_a_stock_deferral_is_answered(live, plain_cog):
    assert (await live.run(live.ann, "clumsy")).text == TEXTS.BROKEN


async def test_a_cog_can_be_reloaded(live, plain_cog):
    message = await live.run(live.ann, "count")
    await live.bot.reload_extension("tests.discord_ui.plain_cog")
    assert (await live.press(live.bob, message, "More")).text == "2 WEEK"


async def test_a_button_that_could_not_get_its_arguments_back_is_refused(live):
    class Doubtful(Cog):
        @button("toggle")
        async def toggle(self, interaction, on: bool):
            pass

    with pytest.raises(TypeError, match="0 and 1"):
        await live.bot.add_cog(Doubtful(live.bot))
    post = Post("When?", buttons=(Button("Noon", "time", ("12:00",)),))
    with pytest.raises(ValueError, match="colon"):
        build_message(lambda words: post, Wording("en-US")).for_send()


def test_one_file_uses_discord_pys_internals_and_one_aiosqlites():
    hidden_module = r"(from|import) discord\.(http|gateway|state|webhook)\b|\.http\."
    private_attribute = r"\b(?!self\b|cls\b|match\b|cdn\b)\w+\._(?!replace|make|fields|asdict)[a-z]"  # cdn is simcord's
    private = re.compile(f"{hidden_module}|{private_attribute}")
    users = [path.name for path in ROOT.glob("bot/**/*.py") if private.search(path.read_text())]
    assert sorted(users) == ["internals.py", "trips.py"]
