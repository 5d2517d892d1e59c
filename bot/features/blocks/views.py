"""The answer to `/block`."""

from bot.core.people import Person
from bot.core.post import Button, Post, Style, join_paragraphs
from bot.core.wording import Wording, mention
from bot.features.blocks.service import BlockList

# These keep the list within one message.
_MOST_NAMED = 30
_LONGEST_NAME = 20


def block_list(words: Wording, blocks: BlockList) -> Post:
    """Return the message that lists a person's blocks, with a button to block everybody or to stop doing so."""
    paragraphs = []
    if blocks.everybody:
        paragraphs.append(words.say("You refuse challenges from everybody, on every server."))
    elif not blocks.people and not blocks.erased:
        paragraphs.append(words.say("You haven't blocked anyone."))
    if blocks.people:
        names = [_name_or_mention(words, person) for person in blocks.people]
        named = words.say(
            "Blocked on every server: {players}. To unblock somebody, `/block` them again.",
            players=words.listing(names[:_MOST_NAMED], unnamed=len(names[_MOST_NAMED:])),
        )
        paragraphs.append(named)
    if blocks.erased:
        unnamed = words.plural(
            "You block {n} person who erased their data, so I can't name them. To unblock them, `/block` them again.",
            "You block {n} people who erased their data, so I can't name them. To unblock one, `/block` them again.",
            blocks.erased,
        )
        paragraphs.append(unnamed)

    if blocks.everybody:
        toggle = Button(words.say("Allow challenges"), "block_everybody", (0,))
    else:
        toggle = Button(words.say("Block everybody"), "block_everybody", (1,), Style.DANGER)
    return Post("🚫 " + join_paragraphs(*paragraphs), buttons=(toggle,))


def _name_or_mention(words: Wording, person: Person) -> str:
    """Return a person's name, or a mention if they have never played here and so have no stored name."""
    if person.name:
        return words.name(person, _LONGEST_NAME)
    return mention(person)
