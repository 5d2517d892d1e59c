"""A server's leaderboard in Tactics."""

from bot.display.leaderboard import page_footer, place_heading
from bot.display.post import Colour, Embed, Field, Post, join_lines, join_paragraphs, pager
from bot.display.scores import rating_line, score_line
from bot.display.wording import Wording
from bot.models.ranking import Period, RatingBoard
from bot.models.rating import RIVALS_FOR_A_PLACE, Rated


def rating_board(words: Wording, board: RatingBoard, period: Period) -> Post:
    rows, number, last = board.page
    how = words.say(
        "A rating is a cautious estimate of skill. To get a place, play ranked games against {number} different"
        " people.",
        number=RIVALS_FOR_A_PLACE,
    )
    description = join_paragraphs(
        words.say("A rating has no months or weeks, so this is for all time.") if period is not Period.ALL else None,
        join_lines(*(_row(words, each) for each in rows))
        or words.say("Nobody has a place yet. Try `/challenge mode:tactics`."),
    )
    fields: tuple[Field, ...] = ()
    if board.own and board.own not in rows:
        fields = (Field(words.say("Your place"), _row(words, board.own._replace(player=board.caller))),)
    title = f"🏆 {words.say('Leaderboard')} · {words.say('Tactics')}"
    footer = join_lines(how, page_footer(words, number, last))
    embed = Embed(title, description, Colour.GOLD, fields, footer)
    return Post(embeds=(embed,), buttons=pager("ratings", Period.ALL, number, last))


def _row(words: Wording, line: Rated) -> str:
    heading = place_heading(words, line.place, line.player) if line.place else f"**{words.name(line.player)}**"
    return join_lines(heading, rating_line(words, line.rating), score_line(words, line.rating.score))
