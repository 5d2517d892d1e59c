"""Fixtures that put a pooler or a faulty proxy between the bot and PostgreSQL."""

from urllib.parse import urlsplit

import asyncpg
import pytest

from tests.hosting.proxy import Proxy
from tests.support import postgres
from tests.support.needs import need


@pytest.fixture(scope="session")
def pooler_port(postgres_server):
    need(postgres.pgbouncer_program(), "PgBouncer")
    with postgres.pgbouncer(postgres_server) as port:
        yield port


@pytest.fixture
async def proxy():
    async with Proxy() as proxy:
        yield proxy


@pytest.fixture
def address(request, tmp_path, proxy):
    """Return the address of a new database.

    `through` picks "sqlite", "postgres", or PostgreSQL behind a "pooler", a "proxy" or a "proxy and pooler".
    """
    way = getattr(request, "param", "sqlite")
    if way == "sqlite":
        return tmp_path / "war.db"
    server = request.getfixturevalue("postgres_server")
    port = request.getfixturevalue("pooler_port") if "pooler" in way else server.port
    address = server.new_database().replace(f":{server.port}/", f":{port}/")
    return proxy.in_front_of(address) if "proxy" in way else address


@pytest.fixture
async def admin(address, postgres_server):
    """Yield a direct connection to the test's database."""
    connection = await asyncpg.connect(f"postgresql://war@127.0.0.1:{postgres_server.port}{urlsplit(address).path}")
    yield connection
    await connection.close()
