"""`.env`, the environment, and what `run` and `doctor` say about mistakes in them."""

import asyncio
import json
import re
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot import __version__
from bot.cli import config, mistakes
from bot.core.shards import Shards
from tests.standin import BotExited, BotProcess, until
from tests.support.postgres import free_port

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "line",
    ["DISCORD_TOKEN=a.b", 'export DISCORD_TOKEN = "a.b"  # café', " discord_token='Bot a.b' ", "DISCORD_TOKEN=“a.b”"],
)
def test_env_as_people_save_it(tmp_path, line, encoding):
    (tmp_path / ".env").write_bytes(f"{line}\r\n\r\nPICTURES=Off\r\nLOG_LEVEL= # later\r\n".encode(encoding))
    assert config.load({}, tmp_path / ".env") == config.Config(token="a.b", pictures=False)


async def test_an_env_in_another_encoding_is_named(cli, tmp_path):
    (tmp_path / ".env").write_text("DATABASE_URL=sqlite:///café.db", encoding="cp1252")
    assert (await cli("doctor")).complains_of(".env is not UTF-8", "Save it as UTF-8")


async def test_compose_hands_over_each_line_as_it_stands(cli):
    assert "format: raw" in (ROOT / "deploy/compose.yaml").read_text()
    for quote in ("", "'", '"'):
        loaded = config.load({"DATABASE_URL": f"{quote}postgres://me:pa$word@host/war{quote}"}, Path(".env"))
        assert loaded.database == "postgres://me:pa$word@host/war"
    assert (await cli("doctor", DATABASE_URL="sqlite:///war.db # mine")).complains_of("comment", "line of its own")


def test_the_environment_wins_unless_it_is_empty(tmp_path):
    (tmp_path / ".env").write_text("DISCORD_TOKEN=file\nSHARD_COUNT=8\nSHARD_IDS=0")
    loaded = config.load({"DISCORD_TOKEN": "", "SHARD_IDS": "1, 4-5"}, tmp_path / ".env")
    assert loaded.token == "file"
    assert loaded.shards == Shards(8, (1, 4, 5))


def test_what_is_probably_not_meant_is_pointed_out(tmp_path):
    (tmp_path / ".env.txt").write_text("DISCORD_TOKEN=new\nDATABSE_URL=sqlite:///a.db\nEDITOR=vi")
    assert "Rename" in "".join(config.load({}, tmp_path / ".env").doubts)
    misspelt, hidden = config.load({"DISCORD_TOKEN": "old"}, tmp_path / ".env.txt").doubts
    assert "Did you mean DATABASE_URL?" in misspelt
    assert "hides" in hidden


def test_the_example_names_every_variable_and_changes_none():
    assert config.load({}, ROOT / ".env.example") == config.Config()
    assert [name for name in config.VARIABLES if f"{name}=" not in (ROOT / ".env.example").read_text()] == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.binary(max_size=30),
    st.sampled_from(list(config.VARIABLES)),
    st.text(max_size=12),
    st.sampled_from(["", "sqlite:///", "http://"]),
)
def test_any_env_file_is_read_or_refused(tmp_path, noise, name, value, prefix):
    for content in (noise, f"{name}={prefix}{value}".encode()):
        (tmp_path / ".env").write_bytes(content)
        with suppress(config.ConfigError):
            assert config.load({}, tmp_path / ".env").log_level


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", ["DISCORD_TOKEN is not set", "Reset Token"]),
        ("# token\n\nsecret.pasted.alone", ["line 3", "NAME=value"]),
        ("#" * 70_000, ["over 64 kB"]),
        ("DISCORD_BOT_TOKEN=secret", ["Did you mean DISCORD_TOKEN?"]),
        ("DISCORD_TOKEN=<secret>", ["a bracket"]),
        ("SHARD_IDS=0", ["needs SHARD_COUNT"]),
        ("SHARD_COUNT=2\nSHARD_IDS=2", ["0 to 1"]),
        ("DATABASE_URL=mysql://me:secret@host", ["DATABASE_URL must be like"]),
    ],
    ids=lambda value: str(value)[:16],
)
async def test_run_names_a_mistake_without_quoting_it(cli, tmp_path, content, words):
    (tmp_path / ".env").write_text(content)
    ran = await cli("run")
    assert ran.complains_of(*words)
    assert "secret" not in ran.err


@pytest.mark.parametrize(
    ("env", "close_code", "words"),
    [
        ({"DISCORD_TOKEN": "wrong.token.here"}, None, "refused DISCORD_TOKEN"),
        ({"DATABASE_URL": "sqlite:///no/such/folder.db"}, None, "cannot use the database no/such/folder.db"),
        ({"DATABASE_URL": "postgres://me:hunter2@127.0.0.1:{port}/war"}, None, "cannot use the PostgreSQL database"),
        ({"DISCORD_API_URL": "http://127.0.0.1:{port}"}, None, "cannot reach Discord"),
        ({"LOG_LEVEL": "error"}, 4011, "Raise SHARD_COUNT"),
    ],
)
@pytest.mark.slow
async def test_run_says_in_one_line_why_it_cannot_start(discord, env, close_code, words):
    discord.refuse_identify(close_code)
    bot = BotProcess(
        discord, {name: value.format(port=free_port()) for name, value in env.items()} | {"PICTURES": "off"}
    )
    with pytest.raises(BotExited):
        await bot.start()
    assert await bot.wait() == 1, bot.output
    assert bot.output.count("\n") == 1, bot.output
    assert words in bot.output, bot.output
    assert "hunter2" not in bot.output


@pytest.mark.slow
async def test_doctor(discord, tmp_path):
    async def doctor(**env):
        process = BotProcess(discord, env, argv=[sys.executable, "-m", "bot", "doctor"], cwd=tmp_path)
        with pytest.raises(BotExited):
            await process.start()
        return await process.wait(), process.output

    healthy, secret, number = await asyncio.gather(
        doctor(), doctor(DISCORD_TOKEN="a-B_" * 8), doctor(DISCORD_TOKEN="1" * 19)
    )
    assert healthy[0] == 0
    assert secret[0] == 1
    assert number[0] == 1
    assert f"client_id={discord.bot.id}&scope=bot+applications.commands&permissions=309237763072" in healthy[1]
    assert f"casualty-war {__version__}" in healthy[1]
    assert f"{tmp_path / 'casualty-war.db'} will be set up" in healthy[1]
    assert "the client secret" in secret[1]
    assert "the application id" in number[1]
    assert list(tmp_path.iterdir()) == []

    discord.interactions_endpoint_url = "https://example.invalid"
    status, output = await doctor(DYNO="worker.1")
    assert status == 1
    assert "Interactions Endpoint URL" in output
    assert "DATA WILL BE LOST" in output


async def test_a_missing_extra_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setattr(mistakes, "find_spec", lambda name: None)
    assert (await cli("demo", "--text")).complains_of('pip install ".[demo]"')
    assert (await cli("export", DATABASE_URL="postgres://127.0.0.1/war")).complains_of('pip install ".[postgres]"')


async def test_a_name_given_twice_is_pointed_out_wherever_it_picks_the_database(cli, tmp_path):
    (tmp_path / ".env").write_text(
        "DATABASE_URL=sqlite:///a.db\nPICTURES=on\nPICTURES=on\n\nDATABASE_URL=sqlite:///b.db"
    )
    loaded = config.load({}, tmp_path / ".env")
    [doubt] = loaded.doubts
    assert loaded.database == Path("b.db")
    assert "DATABASE_URL on lines 1 and 5" in doubt
    for argv in (["doctor"], ["export"], ["import", ".env"]):
        assert "lines 1 and 5" in (await cli(*argv)).err


@pytest.mark.parametrize(
    ("value", "file", "doubts"),
    [
        (r'"sqlite:///C:\bot\new.db"', r"C:\bot\new.db", 0),
        (r'"sqlite:///C:\\bot\\new.db"', r"C:\bot\new.db", 0),
        (r"sqlite:///C:\bot\new.db", r"C:\bot\new.db", 0),
        ("sqlite:///war.db?timeout=20", "war.db", 1),
        ("sqlite:///used.db?timeout=20", "used.db?timeout=20", 0),
    ],
)
def test_a_files_name_is_read_as_it_is_meant(tmp_path, monkeypatch, value, file, doubts):
    monkeypatch.chdir(tmp_path)
    Path("used.db?timeout=20").touch()  # where the first release put its games
    Path(".env").write_text(f"DATABASE_URL={value}")
    loaded = config.load({}, Path(".env"))
    assert loaded.database == Path(file)
    assert len(loaded.doubts) == doubts


async def test_the_systemd_unit_lets_the_bot_read_its_own_settings(cli, tmp_path):
    lines = (ROOT / "deploy/casualty-war.service").read_text().splitlines()
    unit = dict(line.split("=", 1) for line in lines if "=" in line)
    assert "EnvironmentFile" not in unit
    variable, _, file = unit["ExecStart"].split()[1].replace("${CREDENTIALS_DIRECTORY}", str(tmp_path)).partition("=")
    assert (await cli("doctor", **{variable: file})).complains_of(variable, "names no file")

    credential = unit["LoadCredential"].partition(":")[0]
    (tmp_path / credential).write_text("export DATABASE_URL=sqlite:///named.db")
    assert "named.db" in (await cli("doctor", **{variable: file})).out


@pytest.mark.parametrize("command", ["run", "backup", "doctor"])
async def test_the_env_file_is_made_private(cli, tmp_path, command):
    env_file = tmp_path / ".env"
    env_file.write_text("PICTURES=off\n")
    env_file.chmod(0o644)
    await cli(command)
    assert env_file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("mode", "warns"), [(0o644, True), (0o440, False)])
async def test_an_env_file_that_everybody_can_read_and_that_stays_so_is_named(cli, tmp_path, monkeypatch, mode, warns):
    def refuse(*args):
        raise PermissionError(1, "Operation not permitted")

    (tmp_path / ".env").touch()
    (tmp_path / ".env").chmod(mode)
    monkeypatch.setattr("os.chmod", refuse)
    assert ("run chmod 600" in (await cli("doctor")).err) == warns


@pytest.mark.parametrize("in_the_checkout", [True, False])
async def test_the_example_is_named_only_where_it_is(cli, tmp_path, in_the_checkout):
    if in_the_checkout:
        (tmp_path / ".env.example").touch()
    assert (".env.example" in (await cli("doctor")).err) == in_the_checkout


@pytest.mark.parametrize("command", ["run", "doctor"])
@pytest.mark.parametrize("from_the_firewall", [False, True])
@pytest.mark.slow
async def test_a_429_at_login_names_the_cause_and_the_wait(discord, command, from_the_firewall):
    fault = discord.fail("GET", "/users/@me", status=429, retry_after=3599)
    if from_the_firewall:
        del fault.error.headers["Via"]
    bot = BotProcess(discord, argv=[sys.executable, "-m", "bot", command])
    with pytest.raises(BotExited):
        await bot.start()
    assert await bot.wait() == 1
    assert "rate limiting this address (429), and asks for a wait of 60 minutes" in bot.output
    assert "Traceback" not in bot.output


@pytest.mark.slow
async def test_the_image_pauses_after_a_fatal_close_and_still_stops_when_told(discord):
    [arguments] = re.findall(r"^CMD (.+)", (ROOT / "deploy/Dockerfile").read_text(), re.MULTILINE)
    discord.refuse_identify(4011)
    bot = BotProcess(discord, argv=[sys.executable, "-m", "bot", *json.loads(arguments)])
    starting = asyncio.create_task(bot.start())
    await until(lambda: "waiting 120 s" in bot.output, 60)
    starting.cancel()
    assert "Discord wants more shards" in bot.output
    assert await bot.stop() == 1


async def test_on_heroku_the_default_file_is_refused(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.cli.run._serve", lambda *_: pytest.fail("it started"))
    ran = await cli("run", DISCORD_TOKEN="a-token", DYNO="worker.1")
    assert ran.complains_of("DATABASE_URL is not set", "Heroku Postgres")
    assert list(tmp_path.iterdir()) == []
