"""What `/end` asks a moderator, and what the channel is then told."""

from bot.core.people import Person, Players
from bot.core.post import join_paragraphs
from bot.core.wording import LazyText, Wording


def cost_of_game(words: Wording, players: Players) -> str:
    return words.say(
        "This calls off the game of {players}, which then counts for nobody. I'll tell the channel that you did.",
        players=words.versus(players),
    )


def cost_of_removing(words: Wording, subject_id: int) -> str:
    return words.say("The game or tournament {id} is damaged, and I can't read it. This deletes it.", id=subject_id)


def removed(words: Wording, moderator: Person, subject_id: int) -> str:
    return "🛑 " + words.say(
        "{moderator} removed the damaged game or tournament {id}.", moderator=words.name(moderator), id=subject_id
    )


def with_challenges(words: Wording, cost: LazyText, count: int) -> str:
    closing = words.plural("It also closes {n} challenge here.", "It also closes {n} challenges here.", count)
    return join_paragraphs(cost(words), closing if count else None)


def only_challenges(words: Wording, count: int) -> str:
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
