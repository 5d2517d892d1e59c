"""Pictures for members to have as avatars."""

import random
from io import BytesIO

from PIL import Image


def _png(image):
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


def plain_picture(colour, size=(128, 128)):
    return _png(Image.new("RGB", size, colour))


def photograph(seed):
    """Return a PNG of smooth, grainy patches of every colour, as hard to quantise and compress as a photograph."""
    chance = random.Random(seed)
    patches = Image.frombytes("RGB", (8, 8), chance.randbytes(3 * 8 * 8)).resize((128, 128), Image.Resampling.BICUBIC)
    grain = Image.frombytes("RGB", (128, 128), chance.randbytes(3 * 128 * 128))
    return _png(Image.blend(patches, grain, 0.15))
