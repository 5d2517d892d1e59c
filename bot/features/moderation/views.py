"""The answers to `/moderate`."""

from bot.core.people import Person
from bot.core.post import Button, Post, Style, join_paragraphs
from bot.core.refusals import question
from bot.core.wording import Wording
from bot.features.history import summary
from bot.games.visible import MatchView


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


def still_counting(words: Wording, match: MatchView) -> Post:
    text = words.say(
        "Game {id}, {players}, now counts for nobody. I'm working the ratings and stats out again, which can take a"
        " minute.",
        id=match.id,
        players=words.versus(match.players),
    )
    return Post(text)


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


def confirm_ban(words: Wording, player: Person) -> Post:
    text = words.say(
        "{player} is playing here just now. A ban calls off their games, and puts them out of any tournament. Lifting"
        " it brings neither back.",
        player=words.name(player),
    )
    return question(words, text, "ban", player.id)


def confirm_void(words: Wording, match: MatchView) -> Post:
    text = words.say("This makes that game count for nobody, on the leaderboards and in the stats. It can't be undone.")
    if match.origin.is_in_tournament:
        text += " " + words.say("An arena's table and any title are worked out again. A knockout keeps its bracket.")
    return question(words, join_paragraphs(summary(words, match), text), "void", match.id)
