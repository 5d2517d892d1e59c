"""`demo`, as text and in a browser."""

import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from itertools import islice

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
@pytest.mark.slow
def test_the_text_demo_leaves_the_real_database_alone(tmp_path, argv, expected):
    env = {"DATABASE_URL": "sqlite:///real.db", "PYTHONUTF8": "1"}
    ran = subprocess.run(
        [sys.executable, "-m", "bot", *argv], cwd=tmp_path, env=env, capture_output=True, text=True, check=True
    )
    assert [each for each in expected if each not in ran.stdout + ran.stderr] == []
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_visitor_plays_both_seats_and_the_bot_in_chromium():
    need(shutil.which("chromium"), "Chromium")
    with browser.demo(width=1100, height=900) as page:
        assert page.url.startswith("http://127.0.0.1:")
        browser.challenge_south(page)
        first, *_, last = browser.flips(page)
        assert "Round 1" in first
        assert "Rematch" in last
        expect(browser.last_message(page).locator("img.embed-image")).to_have_js_property("naturalWidth", 540)
        browser.press(page, "Details", until="Secret")
        assert "This is a simulation" in page.inner_text("body")

        browser.type_command(page, "challenge", opponent="Casualty War")
        page.get_by_text("A practice game").last.wait_for()
        browser.press(page, "Flip", until=r"Round 1[\s\S]*to Flip")
        browser.press(page, "Auto", until="Confirm")
        assert "Share" in browser.press(page, "Confirm", until="Game over")


@pytest.mark.slow
def test_a_visitor_plays_tactics_as_both_seats_and_at_each_level_in_chromium():
    need(shutil.which("chromium"), "Chromium")
    with browser.demo(width=1100, height=900) as page:
        browser.type_command(page, "challenge", opponent="South", mode="Tactics")
        browser.last_message(page).get_by_role("button", name="Accept").wait_for()
        browser.view_as(page, "South")
        browser.press(page, "Accept", until="The cards are dealt")
        browser.keep_first_card(page, 1, until="has chosen")
        browser.view_as(page, "North")
        browser.keep_first_card(page, 0, until="Round 2 of 40")

        for level in "Recruit", "Captain", "General":
            browser.type_command(page, "challenge", level=level)
            browser.last_message(page).get_by_text(f"The {level}").wait_for()
            browser.press(page, "Flip", until="The cards are dealt")
            browser.keep_first_card(page, 0, until="Round 2 of 40")
            browser.press(page, "Auto", until="Confirm")
            assert "Review" in browser.press(page, "Confirm", until="Game over")


@pytest.mark.slow
def test_a_refusal_is_no_error_in_the_demo():
    need(shutil.which("chromium"), "Chromium")
    with browser.demo(width=1100, height=900) as page:
        browser.type_command(page, "resign")
        page.get_by_text("North used /resign").wait_for()
        browser.wait_until_drawn(page)
        assert not re.search("error|fail", page.inner_text("body"), re.IGNORECASE)


@pytest.mark.slow
def test_countdowns_run_by_the_real_clock():
    need(shutil.which("chromium"), "Chromium")
    opened_at = datetime.now(UTC)
    with browser.demo(width=1100, height=900) as page:
        countdown = page.locator("time.discord-timestamp").last
        deadline = datetime.fromisoformat(countdown.get_attribute("datetime"))
        assert opened_at < deadline < opened_at + timedelta(hours=1)
        for seconds, text in (120, "in 2 minutes"), (42, "in 42 seconds"), (-5, "5 seconds ago"):
            page.clock.set_fixed_time(deadline - timedelta(seconds=seconds))
            expect(countdown).to_have_text(text)


@pytest.mark.slow
def test_a_command_is_answered_though_a_tournament_moves_on_meanwhile():
    need(shutil.which("chromium"), "Chromium")
    with browser.demo("--tournament", width=1100, height=900) as page:
        browser.last_message(page).get_by_text("5 players").wait_for()
        browser.press(page, "Join or leave", until="4 players")
        browser.press(page, "Start", until="Round")
        held = []
        page.route("**/api/action", lambda route: held.append(route))
        with page.expect_request("**/api/action"):
            browser.type_command(page, "help")
        revision = page.evaluate("simcordPreview.publishedRevision")
        while page.evaluate("simcordPreview.publishedRevision") == revision:
            page.wait_for_timeout(100)
        held[0].continue_()
        page.get_by_text("North used /help").wait_for()


@pytest.mark.slow
def test_flip_stays_on_the_screen_unless_the_visitor_scrolls_away():
    need(shutil.which("chromium"), "Chromium")
    with browser.demo(width=1100, height=560) as page:
        flip = browser.last_message(page).get_by_role("button", name="Flip")
        browser.challenge_south(page)
        for _ in islice(browser.flips(page), 2):
            browser.wait_until_drawn(page)
            expect(flip).to_be_in_viewport(ratio=1)

        welcome = page.get_by_text("North used /play").first
        page.locator("#channel-timeline").hover()
        page.mouse.wheel(0, -10_000)
        expect(welcome).to_be_in_viewport()
        page.set_viewport_size({"width": 1100, "height": 540})
        browser.wait_until_drawn(page)
        expect(welcome).to_be_in_viewport()

        browser.type_command(page, "flip")
        page.get_by_text("North used /flip").wait_for()
        browser.wait_until_drawn(page)
        expect(flip).to_be_in_viewport(ratio=1)


@pytest.mark.slow
def test_on_a_phone_learn_takes_under_ten_taps_and_a_first_round_two():
    need(shutil.which("chromium"), "Chromium")
    with browser.demo(width=390, height=844) as page:
        timeline = page.locator("#channel-timeline")
        browser.press(page, "Leaderboard", until="#1")  # by then the page has stopped finding its place
        timeline.locator("[role=link]", has_text="Go to it").click()
        expect(timeline.get_by_text("will play anyone")).to_be_in_viewport()
        assert page.locator("a[href^='http']").count() == 0

        browser.type_command(page, "play")
        browser.last_message(page).get_by_text("Looking for a game").wait_for()
        taps = (
            ("Learn", "1/5"),
            ("Flip", "2/5"),
            ("Flip", "3/5"),
            ("Flip", "4/5"),
            ("Next", "5/5"),
            ("A♦", "a real game"),
        )
        for label, then in (*taps, ("Play", "Looking for"), ("Find a game", "dealt"), ("Flip", "Round 1")):
            browser.press(page, label, until=then)
            assert timeline.evaluate("each => each.scrollWidth") <= 390
