"""Record the README's animation: play in the demo until a war has casualties, at a phone's width."""

import sys
from io import BytesIO
from itertools import count, cycle

from PIL import Image
from playwright.sync_api import Page, expect

from scripts.browser import challenge, demo, last_message, press, view_as, wait_until_drawn

MILLISECONDS = 1800, 1500, 4500  # of the first flip, the suspense and the result


def war_in_a_new_game() -> list[Image.Image] | None:
    """Play a new game until an untied war has casualties, and return that round's frames, or None if it ends first."""
    with demo(width=400, height=1400) as page:
        challenge(page)
        for number, second_to_flip in zip(count(1), cycle(["North", "South"])):
            press(page, "Flip", until=f"Round {number}: .* flips")
            view_as(page, second_to_flip)
            frames = [_photograph_board(page)]
            if "Turning them over" in press(page, "Flip", until="Turning them over|Both to Flip|Game over"):
                frames.append(_photograph_board(page))
                expect(last_message(page)).not_to_contain_text("Turning them over")
                frames.append(_photograph_board(page))
            result = last_message(page).inner_text()
            if "Game over" in result:
                return None
            if "war of" in result and "💀" in result and "tie" not in result:
                return frames
    return None


def _photograph_board(page: Page) -> Image.Image:
    """Return a screenshot of the last message, once its picture has loaded."""
    wait_until_drawn(page)
    composer = page.locator("#channel-composer-input")
    composer.click()  # or the message shows its hover menu
    composer.blur()  # or its outline may reach into the picture
    expect(last_message(page).locator("img.embed-image")).not_to_have_js_property("naturalWidth", 0)
    return Image.open(BytesIO(last_message(page).screenshot())).convert("RGB")


def save(frames: list[Image.Image], path: str) -> None:
    """Write a GIF. The boards stand on one line, as in a channel, so that their pictures stay in place."""
    size = frames[0].width, max(frame.height for frame in frames)
    padded = []
    for frame in frames:
        padded.append(Image.new("RGB", size, frame.getpixel((frame.width - 1, 0))))
        padded[-1].paste(frame, (0, size[1] - frame.height))
    padded[0].save(path, save_all=True, append_images=padded[1:], duration=MILLISECONDS, loop=0)


if __name__ == "__main__":
    war = None
    while not war:
        war = war_in_a_new_game()
    save(war, sys.argv[1])
