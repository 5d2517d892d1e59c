"""Take the README's picture: play in the demo until a war has casualties, and look at it at a phone's width."""

import sys

from playwright.sync_api import expect

from scripts.browser import demo, last_message, press, type_command, view_as


def war_in_a_new_game(path: str) -> bool:
    with demo(width=1100, height=1400) as page:
        type_command(page, "challenge", opponent="South")
        page.get_by_role("button", name="Accept").wait_for()
        view_as(page, "South")
        press(page, "Accept")
        press(page, "Auto")
        view_as(page, "North")
        while "Game over" not in (board := press(page, "Flip")):
            if "· ⚔️ War" in board and "💀" in board:
                page.set_viewport_size({"width": 400, "height": 1400})
                page.locator("#channel-composer-input").click()  # or the message shows its hover menu
                expect(page.get_by_alt_text("Embed 1 image").last).not_to_have_js_property("naturalWidth", 0)
                last_message(page).screenshot(path=path)
                return True
    return False


if __name__ == "__main__":
    while not war_in_a_new_game(sys.argv[1]):
        pass
