import os

import pytest


def need(found, what):
    """Skip without a program, and say so. CI sets NO_SKIPS, so that there it is a failure."""
    if not found:
        (pytest.fail if os.environ.get("NO_SKIPS") else pytest.skip)(f"{what} is not installed")
    return found
