"""What the bot is given from outside, and what tests replace: its features, the time and randomness."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from bot.core.clock import Clock

Hooks = TypeVar("Hooks")


async def nothing(*args: object) -> None:
    """Stand in for a hook that a feature does not fill."""


def secure_secret() -> str:
    """Return 32 random bytes as hex, fit to shuffle a deal or to be a key."""
    return secrets.token_hex(32)


@dataclass(frozen=True)
class Context:
    """All that is passed in from outside. Every reader and transaction carries it."""

    features: Sequence[object] = ()  # each a `bot.feature.Feature`, a type that the layers below it cannot import
    clock: Clock = field(default_factory=Clock)
    new_secret: Callable[[], str] = secure_secret
    pictures: bool = True  # whether the bot draws any, whatever a server's settings say

    def features_with(self, hooks: type[Hooks]) -> list[Hooks]:
        """Return the features that have this class of hooks, in the order in which their hooks run."""
        return [feature for feature in self.features if isinstance(feature, hooks)]
