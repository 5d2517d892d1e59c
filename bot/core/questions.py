"""Asking before a loss. A question holds for five minutes, and only while what it said is true.

Nothing is stored. Confirm carries a stamp: when the question was asked, and a digest of what it said. Whoever carries
the action out words the question again, in the same transaction, and compares the two.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bot.core import shared_buttons
from bot.core.languages import ENGLISH, translatable
from bot.core.post import Button, Post, Render, Style, join_paragraphs
from bot.core.wording import LazyText, Wording
from engine.cards import digest

HOLDS_SECONDS = 5 * 60
_DIGEST_LENGTH = 8


class NeedsConfirming(Exception):
    """The action would destroy something, so the person is to be asked first. It changes nothing."""

    def __init__(self, render: Render, *, is_asked_again: bool = False) -> None:
        super().__init__()
        self.render = render
        self.is_asked_again = is_asked_again


def go_back_button(words: Wording) -> Button:
    return Button(words.say("Go back"), shared_buttons.GO_BACK)


def nothing_done(words: Wording) -> Post:
    """Answer Go back. The question may be old, so this speaks only of now."""
    return Post(words.say("OK, I'll leave it as it is."))


class Question(NamedTuple):
    """Confirm is a button with this action, and with these arguments followed by the stamp."""

    text: LazyText
    action: str
    args: tuple[int | str, ...] = ()
    about: tuple[int, ...] = ()  # the ids of whatever the text only counts
    label: str = translatable("Confirm")
    way_back: Callable[[Wording], Button] = go_back_button

    def require_confirmed(self, stamp: str | None, now: float) -> None:
        """Raise NeedsConfirming unless the stamp is this very question's, and recent. None is a first request."""
        asked_at, _, said = (stamp or "").partition("-")
        if not (asked_at.isdecimal() and abs(now - int(asked_at)) <= HOLDS_SECONDS and said == self._digest()):
            raise self.asked(now, again=stamp is not None)

    def asked(self, now: float, *, again: bool = False) -> NeedsConfirming:
        """Return the exception that puts this question to the person."""
        return NeedsConfirming(partial(self.render, now=now, is_asked_again=again), is_asked_again=again)

    def render(self, words: Wording, now: float, *, is_asked_again: bool = False) -> Post:
        why = words.say("My question was out of date, so I've changed nothing yet.") if is_asked_again else None
        buttons = self.confirm_button(words, now), self.way_back(words)
        return Post(join_paragraphs(why, self.text(words)), buttons=buttons)

    def confirm_button(self, words: Wording, now: float) -> Button:
        return Button(words.say(self.label), self.action, (*self.args, f"{int(now)}-{self._digest()}"), Style.DANGER)

    def _digest(self) -> str:
        """A change of name or of language makes it no less true."""
        said = self.text(Wording(ENGLISH, anonymous=True))
        return digest(repr((said, self.args, self.about)))[:_DIGEST_LENGTH]
