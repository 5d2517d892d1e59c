"""The answers to `/moderate`."""

from bot.display.post import Button, Post, Style
from bot.display.wording import Wording
from bot.models.people import Person
from bot.models.views import MatchView


def banned(words: Wording, player: Person, is_new: bool) -> Post:
    name = words.name(player)
    if not is_new:
        return Post(words.say("{player} is already banned here. `/moderate unban` lifts it.", player=name))
    text = words.say(
        "{player} is banned from playing here, and is off the leaderboards. I've called off their challenges and"
        " games, and they give up their tournament places. `/moderate unban` lifts the ban.",
        player=name,
    )
    return Post(text)


def unbanned(words: Wording, player: Person) -> Post:
    return Post(words.say("{player} may play here again, and is back on the leaderboards.", player=words.name(player)))


def voided(words: Wording, match: MatchView) -> Post:
    text = words.say(
        "Game {id}, {players}, now counts for nobody. The leaderboards and both players' stats are up to date.",
        id=match.id,
        players=words.versus(match.players),
    )
    return Post(text)


def confirm_reset(words: Wording, era: int) -> Post:
    text = words.say(
        "Are you sure? This empties this server's leaderboards, ratings and past champions. The games stay in"
        " `/history` and `/stats`. It can't be undone."
    )
    buttons = (
        Button(words.say("Reset the leaderboards"), "reset_rankings", (era,), Style.DANGER),
        Button(words.say("Keep them"), "keep_rankings"),
    )
    return Post(text, buttons=buttons)


def was_reset(words: Wording) -> Post:
    return Post(words.say("The leaderboards start afresh. Every ranked game that ends from now on counts."))


def not_reset(words: Wording) -> Post:
    return Post(words.say("I reset nothing just now."))
