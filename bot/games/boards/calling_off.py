"""What `/end` asks a moderator, and what the channel is then told."""

from bot.core.people import Person, Players
from bot.core.post import join_paragraphs
from bot.core.wording import LazyText, Wording


def cost_of_game(words: Wording, players: Players) -> str:
    """Tell a moderator what calling off this game will do, before they confirm it."""
    return words.say(
        "This calls off the game of {players}, which then counts for nobody. I'll tell the channel that you did.",
        players=words.versus(players),
    )


def cost_of_removing(words: Wording, subject_id: int) -> str:
    """Tell a moderator that a game or tournament is damaged and will be deleted, before they confirm it."""
    return words.say("The game or tournament {id} is damaged, and I can't read it. This deletes it.", id=subject_id)


def removed(words: Wording, moderator: Person, subject_id: int) -> str:
    """Return the line which tells the channel that a moderator has deleted a damaged game or tournament."""
    return "🛑 " + words.say(
        "{moderator} removed the damaged game or tournament {id}.", moderator=words.name(moderator), id=subject_id
    )


def with_challenges(words: Wording, cost: LazyText, count: int) -> str:
    """Say what `/end` will do, and that it also closes so many challenges, if there are any."""
    closing = None
    if count:
        closing = words.plural("It also closes {n} challenge here.", "It also closes {n} challenges here.", count)
    return join_paragraphs(cost(words), closing)


def only_challenges(words: Wording, count: int) -> str:
    """Offer a moderator the choice of closing the channel's challenges and nothing else."""
    return words.plural(
        "Or close {n} challenge here, and nothing else.", "Or close {n} challenges here, and nothing else.", count
    )


def game_called_off(words: Wording, moderator: Person, players: Players) -> str:
    return "🛑 " + words.say(
        "{moderator} called off the game of {players}.", moderator=words.name(moderator), players=words.versus(players)
    )


def tournament_called_off(words: Wording, moderator: Person) -> str:
    return "🛑 " + words.say("{moderator} called off the tournament.", moderator=words.name(moderator))


def challenges_closed(words: Wording, moderator: Person, count: int) -> str:
    return "🛑 " + words.plural(
        "{moderator} closed {n} challenge.",
        "{moderator} closed {n} challenges.",
        count,
        moderator=words.name(moderator),
    )
