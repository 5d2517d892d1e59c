"""Who is playing, and where they asked."""

from typing import NamedTuple

LARGEST_ID = 2**63 - 1


class Person(NamedTuple):
    id: int
    name: str  # as last seen on this server

    @property
    def erased(self) -> bool:
        """Erasure swaps an id for a random negative one, so that opponents' games stay whole."""
        return self.id < 0


class Action(NamedTuple):
    """One command or click."""

    id: int  # the interaction's
    guild_id: int
    channel_id: int
    person: Person
    guild_locale: str


def storable(text: str) -> str:
    """Without what a database refuses: NUL, and half of a surrogate pair."""
    return text.encode(errors="ignore").decode().replace("\0", "")
