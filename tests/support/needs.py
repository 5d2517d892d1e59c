"""A helper that skips a test when a program that it needs is not installed."""

import os

import pytest


def need(found, what):
    """Return `found`, or skip the test if the program is missing. CI sets NO_SKIPS, which makes that a failure."""
    if not found:
        if os.environ.get("NO_SKIPS"):
            pytest.fail(f"{what} is not installed")
        pytest.skip(f"{what} is not installed")
    return found
