"""The simulated members' avatars, drawn here."""

from collections.abc import Callable
from io import BytesIO

from PIL import Image, ImageDraw, ImageOps

_DRAWN_SIZE = 512
_SERVED_SIZE = 128


def _draw_mountain(pen: ImageDraw.ImageDraw) -> None:
    pen.circle((372, 130), 50, "#FFF6D8")
    pen.polygon([(220, 512), (390, 250), (560, 512)], "#17335C")
    pen.polygon([(-40, 512), (190, 130), (440, 512)], "#2B4C86")
    pen.polygon([(190, 130), (280, 268), (226, 244), (190, 296), (156, 244), (106, 270)], "white")


def _draw_sunset(pen: ImageDraw.ImageDraw) -> None:
    pen.circle((256, 280), 130, "#FFE27A")
    pen.rectangle((0, 330, 512, 512), "#4A2370")
    for row, reach in enumerate((130, 92, 54)):
        pen.rounded_rectangle((256 - reach, 352 + 40 * row, 256 + reach, 370 + 40 * row), 9, "#FFC857")


def _draw_cat(pen: ImageDraw.ImageDraw) -> None:
    pen.ellipse((96, 170, 416, 440), "#FFFAEF")
    for side in -1, 1:
        pen.polygon([(256 + side * 152, 270), (256 + side * 140, 84), (256 + side * 24, 190)], "#FFFAEF")
        pen.circle((256 + side * 66, 290), 26, "#14301C")
    pen.polygon([(228, 340), (284, 340), (256, 376)], "#F0708A")


def _draw_rocket(pen: ImageDraw.ImageDraw) -> None:
    pen.polygon([(210, 380), (302, 380), (256, 490)], "#FFC857")
    pen.polygon([(256, 190), (376, 410), (136, 410)], "#E5484D")
    pen.ellipse((186, 50, 326, 420), "#F2F4FA")
    pen.circle((256, 190), 36, "#2B6CDF")


def _draw_fish(pen: ImageDraw.ImageDraw) -> None:
    pen.polygon([(330, 256), (460, 160), (460, 352)], "#FF7A45")
    pen.ellipse((70, 156, 390, 356), "#FFA24A")
    pen.circle((150, 236), 20, "#10233F")


def _draw_ghost(pen: ImageDraw.ImageDraw) -> None:
    pen.rounded_rectangle((130, 90, 382, 400), 126, "#F2F4FA", corners=(True, True, False, False))
    for x in 172, 256, 340:
        pen.circle((x, 400), 42, "#F2F4FA")
    for x in 208, 304:
        pen.ellipse((x - 20, 190, x + 20, 256), "#3A1030")


# The background's colours at the top and at the bottom, and the function that draws on it.
_DESIGNS: list[tuple[str, str, Callable[[ImageDraw.ImageDraw], None]]] = [
    ("#14406B", "#6FD3C7", _draw_mountain),
    ("#7B2D8E", "#FF7A59", _draw_sunset),
    ("#1E7A46", "#7ED37A", _draw_cat),
    ("#120F3A", "#5A3FB5", _draw_rocket),
    ("#2FB4D9", "#0E3E78", _draw_fish),
    ("#C2367A", "#55184F", _draw_ghost),
]


def drawn_avatars() -> list[bytes]:
    """Return each design as a PNG. It is drawn large and scaled down, which smooths its edges."""
    avatars = []
    for top, bottom, draw in _DESIGNS:
        image = ImageOps.colorize(Image.linear_gradient("L").resize((_DRAWN_SIZE, _DRAWN_SIZE)), top, bottom)
        draw(ImageDraw.Draw(image))
        file = BytesIO()
        image.reduce(_DRAWN_SIZE // _SERVED_SIZE).save(file, "PNG")
        avatars.append(file.getvalue())
    return avatars
