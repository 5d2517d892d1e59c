"""Any command refreshes its caller's name."""

import asyncio

import pytest

from bot.storage import members
from bot.storage.backend import StorageError
from tests.support.marks import both_databases
from tests.support.records import erase, ranking


@both_databases
async def test_a_command_refreshes_a_stored_name_and_stores_no_other(live):
    await live.win(live.ann, live.bob)
    await erase(live, live.bob)
    live.ann.name = "Annie"
    for member in (live.ann, live.bob, live.cy):
        await live.run(member, "help")
    assert [each["name"] for each in await live.export("member")] == ["Annie"]


async def test_the_same_name_or_a_click_writes_nothing(live, monkeypatch):
    await live.win(live.ann, live.bob)
    monkeypatch.setattr(live.db, "transaction", lambda: 1 / 0)
    rules = await live.run(live.ann, "rules")
    live.ann.name = "Annie"
    await live.press(live.ann, rules, "▶")
    assert list(await ranking(live)) == ["Ann", "Bob"]


@pytest.mark.parametrize("trouble", ["fails", "hangs"])
async def test_a_database_in_trouble_does_not_stop_the_command(live, monkeypatch, trouble):
    async def find(*_):
        if trouble == "hangs":
            await asyncio.Event().wait()
        raise StorageError("it is down")

    monkeypatch.setattr(members, "find", find)
    assert "Your data" in (await live.run(live.ann, "privacy")).text
