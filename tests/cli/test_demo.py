import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from scripts import browser
from tests.support.needs import need


@pytest.mark.parametrize(
    ("argv", "expected"),
    [
        (["demo", "--text"], ["simulation", "Round 1", "Game over", "Secret:", "Leaderboard"]),
        (["demo", "--text", "--tournament"], ["Semi-finals", "wins the tournament", "Leaderboard"]),
        (["run", "--or-demo"], ["Reset Token", "Game over"]),
    ],
    ids=["game", "tournament", "no token"],
)
def test_the_text_demo_leaves_the_real_database_alone(tmp_path, argv, expected):
    env = {"DATABASE_URL": "sqlite:///real.db", "PYTHONUTF8": "1"}
    ran = subprocess.run(
        [sys.executable, "-m", "bot", *argv], cwd=tmp_path, env=env, capture_output=True, text=True, check=True
    )
    assert [each for each in expected if each not in ran.stdout + ran.stderr] == []
    assert list(tmp_path.iterdir()) == []


def test_a_visitor_plays_both_seats_and_the_bot_in_chromium():
    need(shutil.which("chromium"), "Chromium")
    with browser.demo(width=1100, height=900) as page:
        assert page.url.startswith("http://127.0.0.1:")
        browser.challenge_south(page)
        first, *_, last = browser.flips(page)
        assert "Round 1" in first
        assert "Secret" in last
        expect(page.get_by_alt_text("Embed 2 image").last).to_have_js_property("naturalWidth", 540)
        assert "This is a simulation" in page.inner_text("body")

        browser.type_command(page, "challenge", opponent="Casualty War")
        page.get_by_text("A practice game").last.wait_for()
        browser.press(page, "Flip", until="Round 1")
        assert browser.press(page, "Auto", until="Next: round 3")  # by the clock alone
