"""Questions that the bot asks before it destroys something.

A question holds for five minutes, and only while what it said is true.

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
    """An exception that stops a destructive action, with nothing changed, so that the person is asked first."""

    def __init__(self, render: Render, *, is_asked_again: bool = False) -> None:
        super().__init__()
        self.render = render
        self.is_asked_again = is_asked_again


def go_back_button(words: Wording) -> Button:
    return Button(words.say("Go back"), shared_buttons.GO_BACK)


def nothing_done(words: Wording) -> Post:
    """Return the answer to Go back. The question may be old, so the answer says nothing about how things stand."""
    return Post(words.say("OK, I'll leave it as it is."))


class Question(NamedTuple):
    """A request to confirm an action. Its Confirm button has this `action`, and these `args` followed by the stamp."""

    text: LazyText
    action: str
    args: tuple[int | str, ...] = ()
    about: tuple[int, ...] = ()  # the ids of whatever the text only counts
    label: str = translatable("Confirm")
    way_back: Callable[[Wording], Button] = go_back_button

    def require_confirmed(self, stamp: str | None, now: float) -> None:
        """Raise NeedsConfirming unless the stamp from a Confirm button is recent and belongs to this very question.

        The stamp is None if the person has not been asked yet.
        """
        asked_at, _, stamped_digest = (stamp or "").partition("-")
        is_recent = asked_at.isdecimal() and abs(now - int(asked_at)) <= HOLDS_SECONDS
        if not is_recent or stamped_digest != self._digest():
            raise self.asked(now, again=stamp is not None)

    def asked(self, now: float, *, again: bool = False) -> NeedsConfirming:
        """Return the exception that puts this question to the person."""
        render = partial(self.render, now=now, is_asked_again=again)
        return NeedsConfirming(render, is_asked_again=again)

    def render(self, words: Wording, now: float, *, is_asked_again: bool = False) -> Post:
        """Return the message that asks the question, with a button to confirm and one to go back."""
        why = None
        if is_asked_again:
            why = words.say("My question was out of date, so I've changed nothing yet.")
        buttons = self.confirm_button(words, now), self.way_back(words)
        return Post(join_paragraphs(why, self.text(words)), buttons=buttons)

    def confirm_button(self, words: Wording, now: float) -> Button:
        """Return the button that confirms, stamped with the time and with a digest of the question."""
        stamp = f"{int(now)}-{self._digest()}"
        return Button(words.say(self.label), self.action, (*self.args, stamp), Style.DANGER)

    def _digest(self) -> str:
        """Return a short hash of what the question says and is about.

        The text is taken in English and without names, since a change of language or of name makes it no less true.
        """
        text = self.text(Wording(ENGLISH, anonymous=True))
        return digest(repr((text, self.args, self.about)))[:_DIGEST_LENGTH]
