"""A finished game at a glance: its chart and its great moments."""

from bot.core.post import Colour, Embed, Field, bold, join_lines
from bot.core.wording import MARKS, Wording
from bot.games import pictures
from bot.games.boards import rounds
from bot.games.boards.endings import explanation, verdict
from bot.games.model.story import Story
from bot.games.model.visible import MatchView
from engine.round import Result

_COMEBACK_WORTH_TELLING = 0.25


def story_embed(words: Wording, match: MatchView) -> Embed:
    """A finished game at a glance."""
    story = match.story
    last = match.last_round
    knockout = rounds.result(words, last, match.players) if last and last.result is Result.UNFINISHED else None
    moments = _moments(words, match, story)
    return Embed(
        "🏁 " + words.say("Game over"),
        join_lines(bold(verdict(words, match)), knockout, explanation(words, match)),
        Colour.GOLD,
        fields=(Field(words.say("How it went"), moments),) if moments else (),
        footer=words.say("Game {id}", id=match.id),
        picture=None if match.origin.day else pictures.chart_picture(words, match.players, story),
    )


def _moments(words: Wording, match: MatchView, story: Story) -> str:
    if match.origin.day:  # which is played for a score, and not for a win
        return _bloodiest(words, story) or ""
    return join_lines(_turning_point(words, story), _bloodiest(words, story), _comeback(words, match, story))


def _turning_point(words: Wording, story: Story) -> str | None:
    number = story.turning_point
    if story.victor is None or number is None:
        return None
    chances = story.chances_of(story.victor)
    before, after = words.percent(chances[number - 1]), words.percent(chances[number])
    text = words.say(
        "Turning point: round {number}, from {before} to {after} for {player}",
        number=number,
        before=before,
        after=after,
        player=MARKS[story.victor],
    )
    return "📈 " + text


def _bloodiest(words: Wording, story: Story) -> str | None:
    bloodiest = story.bloodiest
    if bloodiest is None:
        return None
    return "💀 " + words.plural(
        "Bloodiest: round {number}, with {n} casualty",
        "Bloodiest: round {number}, with {n} casualties",
        len(bloodiest.casualties),
        number=bloodiest.number,
    )


def _comeback(words: Wording, match: MatchView, story: Story) -> str | None:
    if story.victor is None:
        return None
    lowest = min(story.chances_of(story.victor))
    if lowest >= _COMEBACK_WORTH_TELLING:
        return None
    player = words.seat(match.players, story.victor)
    return "🧗 " + words.say("{player} came back from {chance}", player=player, chance=words.percent(lowest))
