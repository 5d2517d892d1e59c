"""How the bot says no, and the refusals that all features share. A text gives the cause, then what to do."""

from bot.core.languages import translatable
from bot.core.post import Post
from bot.core.wording import Wording

SERVERS_ONLY = translatable("That works only on a server that I've been added to. `/help` says what works here.")
NEEDS_MANAGE_MESSAGES = translatable(
    "`/end` needs the Manage Messages permission. Ask a moderator, or `/resign` if the game is yours."
)
NEEDS_MANAGE_SERVER = translatable("That needs the Manage Server permission. Ask an admin.")
TOO_FAST = translatable("That's too many commands at once. Wait a few seconds, then carry on.")
STILL_WORKING = translatable(
    "I'm still working on what you asked for just now. Try again in a moment: your games carry on as usual."
)
NOT_ALLOWED = translatable("You can't use that here. Ask an admin, or see `/help` for what you can do.")
NOT_POSTED = translatable("That was not posted, because Discord doesn't let you post here. Try another channel.")
COOLDOWN = translatable("You've only just used that. Try again in {seconds} s.")
OUTDATED = translatable("I don't know that command or button. Reload Discord, then see `/help`.")
BAD_OPTION = translatable("I can't use that value. Pick one that Discord offers as you type the command.")
NOT_SAVED = translatable("I couldn't reach my database, so that did not count. Nothing is lost: try again in a moment.")
MAYBE_SAVED = translatable(
    "I lost touch with my database and can't tell if that counted. Check with `/status` in a moment."
)
BROKEN = translatable("Something went wrong on my side, and I've logged it. Your game is safe: see `/status`.")
UNREADABLE_TIME = translatable(
    "I can't read that time. Type it like `20:00`, `8pm` or `20h30`, with no date or time zone. I use the"
    " server's `timezone`."
)
AMBIGUOUS_TIME = translatable(
    "`{hour}` could be by day or by night. Type `{hour}am` or `{hour}pm`, or use the 24-hour clock, as in `20:00`."
)


class Refusal(Exception):
    """An exception that stops an action with nothing changed.

    Its text is shown to the person alone, in their own language.
    """

    def __init__(self, text: str, **blanks: int | str) -> None:
        super().__init__(text)
        self.text = text
        self.blanks = blanks

    def render(self, words: Wording) -> Post:
        return Post(words.say(self.text, **self.blanks))


class Closed(Refusal):
    """A refusal which also means that the buttons of the clicked message are of no more use."""
