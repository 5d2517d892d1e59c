"""The answers to `/privacy` and its buttons."""

from bot.core.languages import translatable
from bot.core.post import Button, Download, Post, Style, bold, join_paragraphs
from bot.core.questions import Question
from bot.core.wording import Wording


def privacy(words: Wording) -> Post:
    """Return the answer to `/privacy`: what is kept about a person, with buttons to download and to erase it."""
    text = join_paragraphs(
        words.say(
            "I keep your Discord id, your name on each server as I last saw it, and the challenges, games and"
            " tournaments that you were in, with the records that follow from them. I read no messages."
        ),
        words.say(
            "I also keep whom you block, any server's ban of you, and for up to 30 minutes a hash of whom your"
            " challenges pinged."
        ),
        words.say("I keep the names that you give to tournaments, and a note of any champion's role that I gave you."),
        words.say(
            "I keep the servers where you opened each daily deal, and until just after it closes, a hash that says"
            " you did."
        ),
        words.say(
            "**Download** gives you a file of it. That leaves out those hashes, the cards that are still secret, and"
            " the short-lived tokens with which I edit my answers."
        ),
    )
    buttons = (
        Button(words.say("Download"), "download_data", (1, 0), Style.MAIN),
        Button(words.say("Erase my data"), "erase", style=Style.DANGER),
    )
    return Post(join_paragraphs("🔐 " + bold(words.say("Your data")), text), buttons=buttons)


def own_data(words: Wording, download: Download, part: int, goes_on_after: int | None) -> Post:
    """Return the message that carries a part of a person's data, with a button for the next part if there is one.

    `goes_on_after` is the id of the file's last game if more are left, and otherwise None.
    """
    if goes_on_after is not None:
        text = words.say("Your data is too large for one file. This is part {number}.", number=part)
        label = words.say("Download part {number}", number=part + 1)
        next_part = Button(label, "download_data", (part + 1, goes_on_after), Style.MAIN)
        return Post(text, buttons=(next_part,), download=download)
    if part > 1:
        return Post(words.say("This is part {number} of your data, and the last.", number=part), download=download)
    return Post(words.say("This is all your data."), download=download)


def _cost_of_erasing(words: Wording) -> str:
    """Say what an erasure removes and what it leaves, for the question that confirms it."""
    text = words.say(
        "Are you sure? This resigns your games in play, and removes your id, your name and your stats on every"
        " server. Your past games and scores stay, without your name. Messages already posted stay as they are. It"
        " can't be undone."
    )
    stays = words.say("Bans and blocks against you stay. For those I keep a keyed hash in place of your id.")
    pairs = words.say(
        "If you played somebody in a ranked game this week or this month, your games with them are unranked until"
        " both have ended. Until then I keep a hash of each such pair."
    )
    return join_paragraphs(text, stays, pairs)


def _keep_button(words: Wording) -> Button:
    return Button(words.say("Keep my data"), "keep")


ERASURE_QUESTION = Question(
    _cost_of_erasing, "erase_confirmed", label=translatable("Erase everything"), way_back=_keep_button
)


def erased(words: Wording) -> Post:
    return Post(words.say("Your data is erased. If you play again, you start afresh."))


def kept(words: Wording, has_data: bool) -> Post:
    """Return the answer to Keep my data.

    The question may be older than an erasure, of which no trace is kept, so this speaks only of now.
    """
    if has_data:
        return Post(words.say("I erased nothing just now. The data that I have about you stays."))
    return Post(words.say("I have no data about you to keep. Anything that you erased earlier stays erased."))
