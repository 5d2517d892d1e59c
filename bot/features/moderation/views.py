"""The questions and answers of `/moderate`."""

from collections.abc import Sequence

from bot.core.languages import translatable
from bot.core.people import Person
from bot.core.post import Button, Post, join_paragraphs, join_sentences
from bot.core.questions import Question
from bot.core.wording import Wording
from bot.features.history import summary
from bot.games.model.visible import MatchView


def banned(words: Wording, player: Person, is_new: bool) -> Post:
    """Return the answer to a ban. `is_new` is False if the player was banned already."""
    name = words.name(player)
    if not is_new:
        return Post(words.say("{player} is already banned here. `/moderate unban` lifts it.", player=name))
    text = words.say(
        "{player} is banned from playing here, and is off the leaderboards. `/moderate unban` lifts the ban.",
        player=name,
    )
    return Post(text)


def unbanned(words: Wording, player: Person) -> Post:
    return Post(words.say("{player} may play here again, and is back on the leaderboards.", player=words.name(player)))


def still_counting(words: Wording, match: MatchView) -> Post:
    """Return the answer to a void whose recount of the ratings and stats is still under way."""
    text = words.say(
        "Game {id}, {players}, now counts for nobody. I'm working the ratings and stats out again, which can take a"
        " minute.",
        id=match.id,
        players=words.versus(match.players),
    )
    return Post(text)


def voided(words: Wording, match: MatchView) -> Post:
    """Return the answer to a void whose recount of the ratings and stats is done."""
    text = words.say(
        "Game {id}, {players}, now counts for nobody. The leaderboards and both players' stats are up to date.",
        id=match.id,
        players=words.versus(match.players),
    )
    return Post(text)


def reset_question(reset_count: int) -> Question:
    """Return the question to confirm before a reset. It holds only while the server's count of resets is the same."""

    def text(words: Wording) -> str:
        return words.say(
            "Are you sure? This empties this server's leaderboards of Classic and Tactics, its ratings and its past"
            " champions. Daily scores, `/history` and `/stats` stay. It can't be undone."
        )

    def keep(words: Wording) -> Button:
        return Button(words.say("Keep the leaderboards"), "keep_rankings")

    return Question(text, "reset_rankings", (reset_count,), label=translatable("Reset the leaderboards"), way_back=keep)


def was_reset(words: Wording) -> Post:
    return Post(words.say("The leaderboards start afresh. Every ranked game that ends from now on counts."))


def not_reset(words: Wording) -> Post:
    """Return the answer to the button that declines a reset of the leaderboards.

    It does not say that they are intact, since somebody may have reset them after the question was asked.
    """
    return Post(words.say("I reset nothing just now."))


def ban_question(player: Person, game_ids: Sequence[int], tournament_ids: Sequence[int]) -> Question:
    """Return the question to confirm before a ban, which says how many games and tournament places it costs."""

    def text(words: Wording) -> str:
        games = words.plural("It calls off {n} game in play.", "It calls off {n} games in play.", len(game_ids))
        places = words.plural(
            "It removes them from {n} tournament.", "It removes them from {n} tournaments.", len(tournament_ids)
        )
        sentences = [words.say("This bans {player} from playing here.", player=words.name(player))]
        if game_ids:
            sentences.append(games)
        if tournament_ids:
            sentences.append(places)
        if game_ids or tournament_ids:
            sentences.append(words.say("Lifting the ban won't undo that."))
        return join_sentences(*sentences)

    return Question(text, "ban", (player.id,), about=(*sorted(game_ids), *sorted(tournament_ids)))


def void_question(match: MatchView) -> Question:
    """Return the question to confirm before a game is voided, which says which game it is."""

    def text(words: Wording) -> str:
        loss = words.say(
            "This makes that game count for nobody, on the leaderboards and in the stats. It can't be undone."
        )
        titles = words.say("An arena's table and any title are worked out again. A knockout keeps its bracket.")
        paragraphs = [summary(words, match), loss]
        if match.origin.is_in_tournament:
            paragraphs.append(titles)
        return join_paragraphs(*paragraphs)

    return Question(text, "void", (match.id,))
