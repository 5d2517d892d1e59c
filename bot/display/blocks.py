"""Whose challenges a person refuses."""

from bot.display.post import Colour, Embed, Post, join_paragraphs
from bot.display.wording import Wording


def block_list(words: Wording, *, everybody: bool, people: list[int]) -> Post:
    """People are named by mention, since the bot keeps no name for them. In an embed that pings nobody."""
    summary = None
    if everybody:
        summary = words.say("You refuse challenges from everybody, on every server. `/block` again allows them.")
    elif not people:
        summary = words.say("You haven't blocked anyone.")
    named = None
    if people:
        named = words.say(
            "You block these people, on every server: {players}. `/block` with one of them allows them again.",
            players=" ".join(f"<@{user_id}>" for user_id in people),
        )
    return Post(embeds=(Embed("🚫 " + words.say("Blocked"), join_paragraphs(summary, named), Colour.GREY),))
