"""Fixtures and hooks for every test: databases, the stand-in for Discord, the running bot and the command line."""

import asyncio
import gc
import logging
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat

import pytest
import yarl
from discord import Asset
from discord.app_commands import Command
from discord.gateway import DiscordWebSocket
from discord.http import Route
from hypothesis import settings

from bot.cli import config
from bot.cli.main import main
from bot.cli.memory import collect_garbage_less_often
from bot.discord_ui import posted
from bot.features.daily import model as daily_model
from bot.games.model import match
from engine import deal
from engine.daily import pick_deal
from tests.standin import StandIn
from tests.support import postgres
from tests.support.command_line import Ran
from tests.support.live import Live, WrongableClock
from tests.support.needs import need
from tests.support.releases import RELEASES, unpack
from tests.support.stored import open_database, url_of

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    """Mark as slow the tests that need PostgreSQL or run the bot as a process, so that `make test` leaves them out."""
    params = item.callspec.params if hasattr(item, "callspec") else {}
    needs_postgres = params.get("address") == "postgres" or "postgres_server" in item.fixturenames
    if needs_postgres or item.path.parent.name in ("hosting", "processes"):
        item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    collect_garbage_less_often()  # as the bot does, now that everything is imported


def pytest_runtest_setup():
    gc.collect(1)  # what the last test left, or it would pile up for one long pause in the middle of a test


@pytest.fixture(autouse=True)
def no_error_is_logged(request, caplog):
    """Fail a test that logs an error without the `logs_error` mark, or has the mark and logs none."""
    yield
    errors = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
    assert bool(errors) == bool(request.node.get_closest_marker("logs_error")), [each.getMessage() for each in errors]


@pytest.fixture(scope="session")
def postgres_server():
    need(postgres.programs(), "PostgreSQL")
    with postgres.PostgresServer() as server:
        yield server


def migrated(address):
    async def migrate():
        async with open_database(address):
            return address

    with ThreadPoolExecutor() as thread:  # `asyncio.run` would take this thread's event loop away
        return thread.submit(asyncio.run, migrate()).result()


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    return migrated(tmp_path_factory.mktemp("template") / "war.db")


@pytest.fixture(scope="session")
def postgres_template(postgres_server):
    return migrated(postgres_server.new_database())


@pytest.fixture
def address(request, tmp_path):
    """Return the address of a new database: SQLite, unless a mark such as `both_databases` asks for PostgreSQL.

    For `live` it is a copy of a migrated one, since the migrations cost more than most tests.
    """
    is_for_live = "live" in request.fixturenames
    if getattr(request, "param", "sqlite") == "postgres":
        template = request.getfixturevalue("postgres_template") if is_for_live else None
        return request.getfixturevalue("postgres_server").new_database(copy_of=template)
    if is_for_live:
        shutil.copy(request.getfixturevalue("sqlite_template"), tmp_path / "war.db")
    return tmp_path / "war.db"


@pytest.fixture
def database_url(address):
    return url_of(address)


@pytest.fixture
async def discord():
    """Yield a stand-in for Discord, and fail the test if the bot broke one of Discord's rules."""
    async with StandIn() as stand_in:
        yield stand_in
    assert stand_in.violations == []


@pytest.fixture(scope="session", autouse=True)
def pick_each_daily_deal_once():
    """Remember every daily deal that the bot picks. It keeps only eight, and a pick costs as much as ten tests."""
    picks = {}

    def pick_once(secrets, salt):
        first = next(secrets)  # the others follow from the same key
        if (first, salt) not in picks:
            picks[first, salt] = pick_deal(chain([first], secrets), salt)
        return picks[first, salt]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(daily_model, "pick_deal", pick_once)
        yield


async def untranslated_payload(command, tree, translator):
    return command.to_dict(tree)


@pytest.fixture
async def live(address, monkeypatch, request):
    """Yield the real bot, running in this process against a stand-in, on a clock that the test moves."""
    # Translating every command into every language would cost more than most tests.
    if not request.node.get_closest_marker("translates_commands"):
        monkeypatch.setattr(Command, "get_translated_payload", untranslated_payload)
    clock = WrongableClock()
    # The test's clock skips every wait, so the rate limits are as good as off.
    async with StandIn(speed=10_000, time_of_ids=clock.time_of_ids) as stand_in:
        monkeypatch.setattr(Route, "BASE", stand_in.api_url)
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(stand_in.gateway_url))
        monkeypatch.setattr(Asset, "BASE", stand_in.cdn_url)
        live = Live(stand_in, address, clock)
        await live.start()
        try:
            yield live
        finally:
            await live.stop()
    assert stand_in.violations == []
    posted_anywhere = (message for channel in stand_in.channels.values() for message in channel.by_id.values())
    assert [each for each in posted_anywhere if each.embeds and not each.content] == [], "it needs a line of text"


@pytest.fixture
def rig(monkeypatch):
    """Return a function that sets the decks of the next deals, in order. Later deals are fair."""

    def next_deals(*decks):
        coming = chain(decks, repeat(None))
        monkeypatch.setattr(match, "deal", lambda secret, salt: next(coming) or deal(secret, salt))

    return next_deals


@pytest.fixture
def dead_tokens(monkeypatch):
    """Make every interaction token expire at once, so that the bot's own posts go by channel."""
    monkeypatch.setattr(posted, "TOKEN_SECONDS", 0)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Return a function that runs the command line in an empty folder, with only the settings given."""
    monkeypatch.chdir(tmp_path)

    async def run(*argv, **env):
        with monkeypatch.context() as patch:
            for name in {*config.VARIABLES, "DYNO"} & set(os.environ):
                patch.delenv(name)
            for name, value in env.items():
                patch.setenv(name, value)
            try:
                status = await asyncio.to_thread(main, list(map(str, argv)))
            except SystemExit as stop:
                status = stop.code
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def operate(cli, database_url):
    """Return a function that runs the command line on the test's database."""
    return lambda *argv: cli(*argv, DATABASE_URL=database_url)


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    """Return a folder with a released commit's source. The test runs once for each release."""
    folder = tmp_path_factory.mktemp("release")
    if not unpack(request.param, folder):
        pytest.skip(f"this copy of the project lacks commit {request.param}")
    return folder
