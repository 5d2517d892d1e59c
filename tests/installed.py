"""Install the package somewhere new and use it from an empty folder: `python -m tests.installed PYTHON SOURCE`."""

import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.standin import BotProcess, StandIn


async def serves(program):
    """Check that the installed bot shows a German board with its picture.

    That needs the migrations, the translations and the font.
    """
    async with StandIn() as discord, BotProcess(discord, {"PYTHONPATH": None}, argv=[program, "run"]) as bot:
        guild = discord.guild()
        channel = guild.channel()
        ann = guild.member("Ann", locale="de")
        await ann.slash(channel, "challenge", opponent=discord.bot)
        board = (await ann.slash(channel, "flip")).message
        assert "Runde 1" in board.text, board
        assert board.files["table.png"].startswith(b"\x89PNG")
        assert await bot.stop() == 0
    assert discord.violations == []


def main(python, source):
    with tempfile.TemporaryDirectory() as venv, tempfile.TemporaryDirectory() as empty:

        def run(program, *args):
            command = [Path(venv, "bin", program), *args]
            return subprocess.run(command, cwd=empty, check=True, stdout=subprocess.PIPE, text=True).stdout

        def install(*args):
            run("pip", "install", "--quiet", "--disable-pip-version-check", *args)

        subprocess.run([python, "-m", "venv", venv], check=True)
        location = source if "://" in source else Path(source).absolute().as_uri()
        install("--no-deps", f"casualty-war @ {location}")
        run("python", "-c", "import engine, importlib.resources as r; assert (r.files(engine) / 'py.typed').is_file()")
        install(f"casualty-war @ {location}")
        asyncio.run(serves(Path(venv, "bin", "casualty-war")))
        install(f"casualty-war[demo] @ {location}")
        assert "Leaderboard" in run("casualty-war", "demo", "--text")
        assert list(Path(empty).iterdir()) == []
        print(f"ok: {source.rpartition('/')[2]} on {run('python', '--version').strip()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
