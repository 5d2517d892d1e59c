"""What happened while a board could not be edited."""

from collections.abc import Callable

from bot.display import rounds
from bot.display.post import Post, join_lines
from bot.display.wording import Wording
from bot.models.views import MatchView

_MOST_TOLD = 4


def with_missed_rounds(words: Wording, render: Callable[[Wording], Post], match: MatchView, last_shown: int) -> Post:
    """The board itself tells the newest of them."""
    post, missed = render(words), match.story.rounds[last_shown:]
    heading = "⏩ " + words.plural(
        "I couldn't update this board, and {n} round was played meanwhile.",
        "I couldn't update this board, and {n} rounds were played meanwhile.",
        len(missed),
    )
    told = [f"`{played.number}` {rounds.headline(words, played, match.players)}" for played in missed[-_MOST_TOLD:]]
    return post._replace(content=join_lines(heading, *told))
