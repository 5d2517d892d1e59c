"""The visitor's own games in `demo --text`."""

import io
import os
import pty
import signal
import subprocess
import sys
import time

import pytest

from bot.cli.demo.screen import Screen
from bot.cli.demo.simulation import SkippingClock, simulation
from bot.cli.demo.tactics import offer_games


async def played(monkeypatch, capsys, *typed):
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(typed)))
    clock = SkippingClock(1_800_000_000)
    async with simulation(clock, "tests", pictures=False) as sim:
        await offer_games(sim, Screen(sim, clock))
    return capsys.readouterr().out


async def test_each_level_can_be_played_and_reviewed(monkeypatch, capsys):
    games = [answer for level in ("recruit", "Captain", "general") for answer in (level, "5", "2", "resign")]
    shown = await played(monkeypatch, capsys, *games)
    assert [level for level in ("Recruit", "Captain", "General") if f"The {level}" not in shown] == []
    assert shown.count("Type one of: 1, 2, 3, 4, resign.") == shown.count("Judged on what you could see") == 3


async def test_both_seats_can_be_played_to_the_end(monkeypatch, capsys):
    shown = await played(monkeypatch, capsys, "both", *"1" * 80)
    assert shown.count("North chooses") == shown.count("South chooses") > 2
    assert [each for each in ("Rating:", "North presses Review", "South presses Review") if each not in shown] == []


@pytest.mark.slow
@pytest.mark.parametrize("leave", ["Enter", "Ctrl-C"])
def test_a_terminal_is_asked_and_can_leave(leave):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "bot", "demo", "--text", "--seed", "1"]
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=subprocess.PIPE, env={"PYTHONUTF8": "1"}
    ) as demo:
        os.close(theirs)
        try:
            shown = b""
            while b"leave:" not in shown:
                shown += os.read(ours, 65536)
            if leave == "Enter":
                os.write(ours, b"\n")
            else:
                time.sleep(1)  # Python misses a signal that lands between the prompt and the start of its read
                demo.send_signal(signal.SIGINT)
            _, errors = demo.communicate(timeout=60)
        finally:
            demo.kill()
            os.close(ours)
    assert demo.returncode == 0
    assert errors == b""
