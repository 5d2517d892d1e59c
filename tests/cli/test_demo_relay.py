"""The relay that carries a visitor's actions from the demo's page to the simulation."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from aiohttp import ClientSession
from yarl import URL

from bot.cli.demo.relay import relay
from bot.cli.demo.simulation import SkippingClock, simulation


class Visit:
    """A visitor's browser, which makes the HTTP requests that the page's script would."""

    def __init__(self, session, url, page, turn):
        self.session = session
        self.page = page
        self.turn = turn
        self.origin = URL(url).origin()
        self.headers = {"X-Simcord-Capability": URL(url).fragment, "Origin": str(self.origin)}

    async def post(self, path, body, **headers):
        async with self.session.post(self.origin / path, json=body, headers=self.headers | headers) as answer:
            await answer.read()
            return answer

    async def open(self):
        self.state = await (await self.post("api/pages", {})).json()
        self.headers["X-Simcord-Context"] = self.state["context"]["id"]

    async def say(self, content):
        action = {
            "protocol_version": 3,
            "sequence": 1,
            "request_id": "first",
            "generation": self.state["context"]["generation"],
            "bot_generation": self.state["botGeneration"],
            "published_revision": self.state["publishedRevision"],
            "kind": "send_message",
            "content": content,
        }
        return await (await self.post("api/action", action)).json()


@asynccontextmanager
async def visiting():
    """Start the demo and its relay for one visit.

    This is no fixture, since simcord must start and stop in one task.
    """
    turn = asyncio.Lock()
    async with (
        simulation(SkippingClock(0), seed="1", pictures=False) as sim,
        sim.env.preview(sim.channel, viewers=sim.members, layout="channel") as page,
        relay(page.url, turn) as url,
        ClientSession() as session,
    ):
        visit = Visit(session, url, page, turn)
        await visit.open()
        yield visit


async def test_an_action_waits_for_the_simulation_and_is_not_lost():
    async with visiting() as visit:
        async with visit.turn:
            said = asyncio.create_task(visit.say("Hello"))
            await asyncio.wait([said], timeout=0.1)
            assert not said.done()
            await visit.page.refresh()
        assert (await said)["settlement"] == "settled"
        assert visit.page.channel.history()[-1].content == "Hello"


@pytest.mark.parametrize(
    "header", [{"X-Simcord-Capability": "wrong"}, {"Origin": "http://other.invalid"}, {"Host": "other.invalid"}]
)
async def test_simcord_still_refuses_a_stranger(header):
    async with visiting() as visit:
        for path in "api/pages", "api/action":
            assert (await visit.post(path, {}, **header)).status == 401


async def test_a_closed_page_is_gone():
    async with visiting() as visit:
        await visit.page.close()
        assert (await visit.post("api/pages", {})).status == 410
