"""What is the daily deal's own: its score, the post that shares it, and its ranking. None of these shows a card."""

from bot.display.leaderboard import page_footer, place_heading
from bot.display.post import Button, Colour, Embed, Field, Post, bold, join_lines, join_paragraphs, pager
from bot.display.proofs import secret_field
from bot.display.review import SYMBOLS, tally
from bot.display.wording import Wording, moment
from bot.models.daily import DailyResult, DailyScore, Day
from bot.models.ranking import DailyBoard, Period
from bot.models.review import Review
from bot.models.views import MatchView

_MARKS_A_LINE = 6


def title(words: Wording, day: Day) -> str:
    return "📅 " + words.say("Daily deal #{number}", number=day.number)


def ending(words: Wording, match: MatchView) -> tuple[str, str]:
    """A last board's headline, and the lines beneath it."""
    assert match.day
    next_deal = words.say("The next deal: {when}.", when=moment(match.day.ends_at))
    if match.since >= match.day.ends_at:
        next_deal = words.say("A new deal is ready: `/daily`.")
    if not match.daily_score:
        return "🏳️ " + words.say("The deal has closed"), join_lines(
            words.say("An unfinished attempt has no score."), next_deal
        )
    return score(words, match.daily_score), join_lines(_streak(words, match.daily_streak), next_deal)


def score(words: Wording, scored: DailyScore) -> str:
    if number := scored.knockout_round:
        if scored.points > 0:
            return "🥊 " + words.say("Knockout in round {number}", number=number)
        return "💥 " + words.say("Knocked out in round {number}", number=number)
    if scored.points == 0:
        return "🤝 " + words.say("Even on cards")
    if scored.points > 0:
        return "📈 " + words.plural("{n} card ahead", "{n} cards ahead", scored.points)
    return "📉 " + words.plural("{n} card behind", "{n} cards behind", -scored.points)


def shared(words: Wording, match: MatchView, reviewed: Review) -> Post:
    assert match.day and match.daily_score
    signs = [SYMBOLS[choice.verdict.mark] for choice in reviewed.choices]
    rows = [" ".join(signs[start : start + _MARKS_A_LINE]) for start in range(0, len(signs), _MARKS_A_LINE)]
    content = join_lines(
        f"{bold(title(words, match.day))} · {words.name(match.challenger)}",
        bold(score(words, match.daily_score)),
        _streak(words, match.daily_streak),
        *rows,
        tally(words, reviewed),
        words.say("Try it yourself: `/daily`"),
    )
    return Post(content, buttons=(Button(words.say("Replay"), "open_replay", (match.id,)),))


def ranking(words: Wording, board: DailyBoard, period: Period) -> Post:
    rows, number, last = board.page
    description = join_paragraphs(
        words.say("The daily deal's leaderboard is only for today.") if period is not Period.ALL else None,
        join_lines(*(_row(words, each) for each in rows))
        or words.say("Nobody here has finished today's deal. Be the first, with `/daily`."),
        words.say("The next deal: {when}.", when=moment(board.day.ends_at)),
    )
    fields = []
    if board.own and board.own not in rows:
        fields.append(Field(words.say("Your place"), _row(words, board.own)))
    if board.revealed and number == 0:
        day, secret = board.revealed
        [proof] = secret_field(words, secret, day.salt)
        fields.append(proof._replace(name="🔓 " + words.say("Check deal #{number}", number=day.number)))
    embed = Embed(title(words, board.day), description, Colour.GOLD, tuple(fields), page_footer(words, number, last))
    return Post(embeds=(embed,), buttons=pager("daily_ranking", Period.ALL, number, last))


def _row(words: Wording, result: DailyResult) -> str:
    return join_lines(place_heading(words, result.place, result.player), score(words, result.score))


def _streak(words: Wording, days: int) -> str:
    return "🔥 " + words.plural("{n} day in a row", "{n} days in a row", days)
