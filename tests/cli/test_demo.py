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


def test_a_visitor_plays_both_seats_in_chromium():
    need(shutil.which("chromium"), "Chromium")
    with browser.demo(width=1100, height=900) as page:
        assert page.url.startswith("http://127.0.0.1:")
        browser.type_command(page, "challenge", opponent="South")
        page.get_by_role("button", name="Accept").wait_for()
        browser.view_as(page, "South")
        browser.press(page, "Accept")
        assert "South is on Auto" in browser.press(page, "Auto")
        browser.view_as(page, "North")
        assert "Round 1" in browser.press(page, "Flip")
        board = browser.press(page, "Auto")
        page.get_by_text("Next: round 3").last.wait_for()  # by the clock alone
        while "Game over" not in board:
            board = browser.press(page, "Flip")
        expect(page.get_by_alt_text("Embed 2 image").last).to_have_js_property("naturalWidth", 540)
        assert "This is a simulation" in page.inner_text("body")
