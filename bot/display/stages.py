"""What a game's board says of its tournament."""

from bot.display.post import Post, join_lines
from bot.display.rounds import short_name
from bot.display.wording import Wording
from bot.models.progress import Stage
from bot.models.views import MatchView

_FINAL = 2


def on_stage(words: Wording, match: MatchView, board: Post) -> Post:
    """It takes the line above the embed, which only repeats the embed's headline, so a board in play is no taller."""
    if not match.stage:
        return board
    return board._replace(content=join_lines(heading(words, match.stage), _who_goes_on(words, match, match.stage)))


def heading(words: Wording, stage: Stage) -> str:
    return f"🏆 [{words.say('Tournament')}]({stage.bracket_link}) · {stage_name(words, stage.field)}"


def stage_name(words: Wording, field: int) -> str:
    named = {
        _FINAL: words.say("Final"),
        4: words.say("Semi-finals"),
        8: words.say("Quarter-finals"),
        16: words.say("Last 16"),
    }
    return named.get(field) or words.say("Last {number}", number=field)


def _who_goes_on(words: Wording, match: MatchView, stage: Stage) -> str | None:
    if match.outcome is None or match.outcome.winner is None:
        return None
    player = short_name(words, match.players, match.outcome.winner)
    if stage.field == _FINAL:
        return words.say("{player} is the champion!", player=player)
    return words.say("{player} goes through.", player=player)
