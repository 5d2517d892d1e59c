"""Somebody's avatar, kept small and ready to be drawn."""

from collections.abc import Callable
from io import BytesIO
from typing import TypeAlias

from PIL import Image, ImageOps

from bot.core.people import Avatar

FETCHED_SIZE = 128  # Discord offers the powers of two
_KEPT_SIZE = 96  # the largest that is drawn
_MOST_PIXELS = 1024 * 1024
_MOST_SIZES = 8
_BEHIND_TRANSPARENCY = "#151A30"


class Portrait:
    def __init__(self, content: bytes) -> None:
        """Read a picture, or raise OSError or ValueError."""
        with Image.open(BytesIO(content), formats=["PNG", "JPEG", "WEBP", "GIF"]) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise ValueError(f"it is {image.width} by {image.height} pixels")
            square = ImageOps.fit(image.convert("RGBA"), (_KEPT_SIZE, _KEPT_SIZE))
        opaque = Image.new("RGB", square.size, _BEHIND_TRANSPARENCY)
        opaque.paste(square, mask=square)
        self._image = opaque.quantize(method=Image.Quantize.FASTOCTREE)  # a quarter of the memory
        self._colours: dict[int, bytes] = {}
        self._scaled: dict[tuple[int, range], Image.Image] = {}

    def colours(self, count: int) -> bytes:
        """Return the colours that draw it best, as that much of a palette."""
        if count not in self._colours:
            reduced = self._image.convert("RGB").quantize(count, Image.Quantize.FASTOCTREE)
            found = bytes(reduced.getpalette() or ())
            self._colours[count] = (found * count)[: 3 * count]  # a plain picture has fewer
        return self._colours[count]

    def scaled(self, size: int, places: range) -> Image.Image:
        """Return it at that size, as indexes into a palette that has its `colours` at those places."""
        if (size, places) not in self._scaled:
            if len(self._scaled) == _MOST_SIZES:
                self._scaled.clear()
            palette = Image.new("P", (1, 1))
            palette.putpalette(self.colours(len(places)))
            scaled = self._image.convert("RGB").resize((size, size), Image.Resampling.HAMMING)
            indexes = scaled.quantize(palette=palette, dither=Image.Dither.NONE).tobytes()
            moved = indexes.translate(bytes(places).ljust(256, b"\0"))
            self._scaled[size, places] = Image.frombytes("L", scaled.size, moved)
        return self._scaled[size, places]


# Gives the portrait of an avatar if it is at hand. It never waits.
Portraits: TypeAlias = Callable[[Avatar], Portrait | None]


def no_portraits(avatar: Avatar) -> None:
    return None
