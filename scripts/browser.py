"""The demo in Chromium, driven as a visitor would."""

import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Locator, Page, expect, sync_playwright


@contextmanager
def demo(width: int, height: int) -> Iterator[Page]:
    command = [sys.executable, "-m", "bot", "demo"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process, sync_playwright() as playwright:
        try:
            assert process.stdout
            url = next(line for line in process.stdout if line.startswith("http")).strip()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=2)
            page.goto(url)
            yield page
            browser.close()
        finally:
            process.send_signal(signal.SIGINT)


def type_command(page: Page, name: str, *, opponent: str | None = None) -> None:
    page.locator("#channel-composer-input").press_sequentially(f"/{name}")
    page.locator(".command-entry", has_text=f"/{name}").first.click()
    if opponent:
        page.locator(".command-ghost").click()
        page.locator(".command-suggestion", has_text="opponent").click()
        page.locator(".command-suggestion", has_text=opponent).click()
    page.locator("#send-message").click()


def view_as(page: Page, name: str) -> None:
    page.locator("#viewer-picker").select_option(label=name)


def last_message(page: Page) -> Locator:
    return page.locator("#channel-message-list > [data-message-id]").last


def press(page: Page, label: str) -> str:
    """Press a button of the last message. Returns what it says once it has changed."""
    message = last_message(page)
    button = message.get_by_role("button", name=label, exact=True)
    button.wait_for()
    before = message.text_content() or ""
    button.click()
    expect(message).not_to_have_text(before)
    return message.inner_text()
