"""The demo in Chromium, driven as a visitor would."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page, sync_playwright


@contextmanager
def demo(*options: str, width: int, height: int) -> Iterator[Page]:
    """Start the demo with these options, and yield its page in a Chromium window of this size."""
    command = [sys.executable, "-m", "bot", "demo", *options]
    with (
        TemporaryDirectory() as scratch,  # for the demo's database, which it leaves behind when it is terminated
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | {"TMPDIR": scratch}) as process,
        sync_playwright() as playwright,
    ):
        try:
            assert process.stdout
            url = next(line for line in process.stdout if line.startswith("http")).strip()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=2)
            page.goto(url)
            yield page
            browser.close()
        finally:
            process.terminate()  # not Ctrl-C, which a shell's background jobs ignore


def type_command(page: Page, name: str, **options: str) -> None:
    """Type and send a slash command, picking each option's value from the page's suggestions."""
    box = page.locator("#channel-composer-input")
    wait_until_drawn(page)
    box.press("/")
    page.locator(".command-entry").first.wait_for()
    box.press_sequentially(name)
    page.locator(".command-entry", has_text=f"/{name}").first.click()
    for option, value in options.items():
        page.locator(".command-ghost").click()
        page.locator(".command-suggestion", has_text=re.compile(f"^{option}")).click()
        page.locator(".command-suggestion", has_text=value).click()
    page.locator("#send-message").click()


def view_as(page: Page, name: str) -> None:
    """Switch the page to this member's view, so that what follows is done as them."""
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.locator("#viewer-picker").select_option(label=name)


def last_message(page: Page) -> Locator:
    return page.locator("#channel-message-list > [data-message-id]").last


def press(page: Page, label: str, until: str) -> str:
    """Press a button of the last message, wait until the last message matches `until`, and return its text."""
    wait_until_drawn(page)
    last_message(page).get_by_role("button", name=label, exact=True).click()
    shown = last_message(page).filter(has_text=re.compile(until))
    return shown.inner_text()


def keep_first_card(page: Page, seat: int, until: str) -> str:
    """Press the seat's first card on a Tactics board where both hold four. Return the text once it matches `until`."""
    wait_until_drawn(page)
    last_message(page).locator(".component-button").nth(4 * seat).click()
    return last_message(page).filter(has_text=re.compile(until)).inner_text()


def challenge(page: Page) -> None:
    """Have North challenge South, who accepts. The page is then South's."""
    type_command(page, "challenge", opponent="South")
    last_message(page).get_by_role("button", name="Accept").wait_for()
    view_as(page, "South")
    press(page, "Accept", until="The cards are dealt")


def challenge_south(page: Page) -> None:
    """Begin a game in which South is on Auto. The page is then North's again."""
    challenge(page)
    press(page, "Auto", until="is on Auto")
    view_as(page, "North")


def flips(page: Page) -> Iterator[str]:
    """Press Flip until the game is over, and yield the board's text after each round."""
    for number in count(1):
        board = press(page, "Flip", until=rf"Round {number}\D[\s\S]*to Flip|Game over")
        yield board
        if "Game over" in board:
            return


def wait_until_drawn(page: Page) -> None:
    """Wait until the page's pictures are in. It takes no action before then."""
    page.locator("#preview-app[aria-busy=false]").wait_for()
