"""The forms of DATABASE_URL that providers hand out or psql takes. Only addresses on loopback are dialled."""

import shutil
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import asyncpg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cli import config
from bot.storage.backend import NeedsAttention
from bot.storage.opening import check_database
from bot.storage.postgres.address import parameters
from tests.support import postgres
from tests.support.marks import through
from tests.support.needs import need
from tests.support.stored import open_database

PASSWORD = "hun@ter/2?x#[y]:+"
ME = {"user": "me", "host": "db.example", "dbname": "war"}


def as_configured(text):
    return config.load({"DATABASE_URL": text}, Path("no such file")).database


@pytest.mark.parametrize(
    ("text", "differences"),
    [
        ("postgres://me@db.example/war", {}),
        ("POSTGRESQL+asyncpg://me:p%40ss@db.example:6543/war", {"password": "p@ss", "port": "6543"}),
        ("psql 'postgresql://me@db.example/war?sslmode=require'", {"sslmode": "require"}),
        ("jdbc:postgresql://db.example/war?user=me&password=a@b", {"password": "a@b"}),
        ("postgresql://me@corp:p@ss@db.example/war", {"user": "me@corp", "password": "p@ss"}),
        ("postgresql://me:123/abc@db.example/war", {"password": "123/abc"}),
        ("postgresql://me:x@db.example/war@home", {"password": "x", "dbname": "war@home"}),
        ("postgresql://me@[::1]:5433,db.example/war", {"host": "[::1],db.example", "port": "5433,5432"}),
        ("postgresql://me@%2Frun%2Fpg:5433/war", {"host": "/run/pg", "port": "5433"}),
        ("postgresql://me@/war?host=/run/pg&sslmode=", {"host": "/run/pg"}),
        ("postgresql://me@localhost/war?host=/run/pg", {"host": "/run/pg"}),
        ("host=db.example user = me dbname=war password='it\\'s me'", {"password": "it's me"}),
        ("password=a://b host=db.example user=me dbname=war port=''", {"password": "a://b"}),
    ],
)
def test_an_address_is_read_as_it_is_meant(text, differences):
    assert parameters(as_configured(text)) == ME | differences


@given(st.text("@/?#:[]=&,%a1 '\\", max_size=20), st.sampled_from(["postgresql://", "host="]))
def test_any_address_is_read_or_refused_and_any_encoded_password_survives(text, prefix):
    with suppress(config.ConfigError):
        assert as_configured(prefix + text)
    assert parameters(f"postgresql://me:{quote(text, safe='')}@db.example/war").get("password", "") == text


@pytest.fixture(scope="module")
def provider():
    need(postgres.programs() and shutil.which("openssl"), "PostgreSQL or openssl")
    with postgres.ProvidersServer() as server:
        yield server


@pytest.fixture
async def filled_in(provider, tmp_path, monkeypatch):
    """Return a function that completes an address of a database that `me` owns, with a schema named `other` too."""
    monkeypatch.setenv("HOME", str(tmp_path))  # with no certificates of a developer's
    admin = await asyncpg.connect(f"postgresql://war@127.0.0.1:{provider.port}/postgres")
    if not await admin.fetch("SELECT 1 FROM pg_roles WHERE rolname = 'me'"):
        await admin.execute(f"CREATE USER me PASSWORD '{PASSWORD}'; CREATE SCHEMA other AUTHORIZATION me")
        await admin.execute("ALTER DATABASE postgres OWNER TO me")
    await admin.close()
    url = f"postgresql://me:{PASSWORD}@127.0.0.1:{provider.port}/postgres"
    return lambda text: text.format(url=url, password=PASSWORD, server=provider)


@pytest.mark.parametrize(
    ("text", "has_tls", "schema", "warned_of"),
    [
        ("{url}?sslmode=require&channel_binding=require", True, "public", ["channel_binding"]),
        ("{url}?sslmode=disable&channel_binding=require", True, "public", ["channel_binding"]),
        ("{url}?pgbouncer=true&connect_timeout=9&schema=public&sslmode=disable", False, "public", []),
        ("{url}?ssl=true&supa=base-pooler.x&keepalives=1&keepalives_idle=9", True, "public", ["supa", "keep", "idle"]),
        ("{url}?sslmode=verify-full&sslrootcert={server.certificate}", True, "public", []),
        ("{url}?search_path=other&application_name=war", True, "other", []),
        ("{url}?options=-c%20search_path%3Dother", True, "other", []),
        ("{url}?schema=other", True, "other", []),
        ("hostaddr=127.0.0.1 port={server.port} user=me dbname=postgres password='{password}'", True, "public", []),
        ("host={server.folder} port={server.port} user=me dbname=postgres", False, "public", []),
        ("postgresql://me@:{server.port}/postgres?host={server.folder}", False, "public", []),
    ],
)
async def test_what_can_be_is_honoured_and_the_rest_is_dropped_with_a_warning(
    filled_in, caplog, text, has_tls, schema, warned_of
):
    async with open_database(as_configured(filled_in(text))) as db:
        [found] = await db.backend.fetch("SELECT ssl, current_schema() FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
    assert tuple(found) == (has_tls, schema)
    assert len(caplog.messages) == len(warned_of)
    assert [each for each in warned_of if each not in caplog.text] == []


@pytest.mark.parametrize("query", ["sslmode=verify-full", "sslrootcert=system"])
async def test_with_no_root_certificate_the_systems_own_decide(filled_in, provider, monkeypatch, query):
    address = filled_in("{url}?" + query)
    with pytest.raises(NeedsAttention, match=r"certificate is not trusted.*sslrootcert"):
        await check_database(address)
    monkeypatch.setenv("SSL_CERT_FILE", str(provider.certificate))
    async with open_database(address):
        assert await check_database(address)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("postgresql://me:hun@ter@127.0.0.1:{server.port}/postgres", "password authentication failed"),
        ("postgresql://me:[YOUR-PASSWORD]@127.0.0.1:{server.port}/postgres", "Put the password there"),
        ("postgresql://me:hunter@127.0.0.1:port/postgres", "Write it as postgresql://"),
        ("{url}?sslmode=maybe", "must be one of"),
        ("{url}?sslmode=require&sslrootcert=missing.crt", "the file that sslrootcert names"),
    ],
)
async def test_a_mistake_gets_one_line_without_the_password(filled_in, cli, text, words):
    ran = await cli("export", DATABASE_URL=filled_in(text))
    assert ran.complains_of(words), ran.err
    assert "hun" not in ran.err


@through("postgres")
async def test_channel_binding_is_never_given_up_for_plain_text(address, cli):
    assert (await cli("export", DATABASE_URL=f"{address}?channel_binding=require")).complains_of("rejected SSL")


@through("postgres")
async def test_doctor_finds_a_user_who_may_not_create_tables(address, admin, cli):
    await admin.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC; CREATE USER guest")
    assert "own the database" in (await cli("doctor", DATABASE_URL=address.replace("war@", "guest@"))).err
    assert "will be set up" in (await cli("doctor", DATABASE_URL=address)).out
    assert await admin.fetch("SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []


@through("pooler")
async def test_a_setting_that_a_pooler_refuses_is_dropped_unless_it_says_where_the_data_is(address, caplog):
    async with open_database(f"{address}?statement_timeout=9000&connection_limit=1"):
        assert len(caplog.messages) == 2
    with pytest.raises(NeedsAttention, match="ALTER ROLE"):
        await check_database(f"{address}?search_path=other")
