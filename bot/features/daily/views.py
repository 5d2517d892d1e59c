"""The post that shares an attempt, and the ranking. Neither shows a card."""

from bot.core.paging import page_footer, pager, place_heading
from bot.core.post import Button, Colour, Embed, Post, Style, bold, fields_of, join_lines, join_paragraphs
from bot.core.wording import Wording, moment
from bot.features.daily.model import DailyBoard, DailyResult, Deal, Streaks, Tally, TallyBoard
from bot.features.rankings import Period, tabs
from bot.games.boards import proofs
from bot.games.boards.daily import score, streak, title
from bot.games.visible import MatchView
from engine import commitment
from engine.daily import DailyScore


def shared(words: Wording, match: MatchView) -> Post:
    assert match.origin.day and match.daily_score
    content = join_lines(
        f"{bold(title(words, match.origin.day))} · {words.name(match.players[0])}",
        bold(score(words, match.daily_score)),
        match.heading(words) if match.heading else None,
        streak(words, match.result.daily_streak),
    )
    return Post(content, buttons=(play_button(words), Button(words.say("Replay"), "open_replay", (match.id,))))


def play_button(words: Wording) -> Button:
    return Button(words.say("Play"), "daily", style=Style.GO)


def against_par(words: Wording, scored: DailyScore, par: DailyScore) -> str:
    return f"🎯 {bold(_compared(words, scored, par))} · {par_line(words, par)}"


def par_line(words: Wording, par: DailyScore) -> str:
    """Par is what Review's best choices would have scored."""
    return words.say("Par: {score}, with best play", score=score(words, par).partition(" ")[2])


def own_line(words: Wording, days: int, next_deal_at: float | None) -> str:
    if next_deal_at is None:
        return f"{streak(words, days)} · " + words.say("Today's deal is waiting.")
    return f"{streak(words, days)} · " + words.say("The next deal: {when}.", when=moment(next_deal_at))


def ranking(words: Wording, board: DailyBoard) -> Post:
    rows, number, last = board.page
    description = join_paragraphs(
        join_lines(*(_row(words, each, board.par) for each in rows))
        or words.say("Nobody here has finished today's deal. Be the first, with `/daily`."),
        words.say("The next deal: {when}.", when=moment(board.day.ends_at)),
    )
    own = [_row(words, board.own, board.par)] if board.own and board.own not in rows else []
    embed = Embed(
        "", description, Colour.GOLD, tuple(fields_of(words.say("Your place"), own)), page_footer(words, number, last)
    )
    buttons = [*pager("daily_ranking", Period.ALL, number, last), play_button(words), *tabs(words, "daily", Period.ALL)]
    if board.revealed:
        day = board.revealed.day
        buttons.append(
            Button(words.say("Check deal #{number}", number=day.number), "daily_proof", (day.since_epoch,), row=3)
        )
    return Post(title(words, board.day), (embed,), tuple(buttons))


def tally_ranking(words: Wording, board: TallyBoard) -> Post:
    rows, number, last = board.page
    description = join_paragraphs(
        join_lines(*(_tally_row(words, each) for each in rows))
        or words.say("Nobody here has finished a deal in this period."),
        words.say("It ends {when}.", when=moment(board.ends_at)),
    )
    own = [_tally_row(words, board.own)] if board.own and board.own not in rows else []
    if board.own and (points := board.points_to_move_up):
        player = words.name(board.own.player)
        own.append(
            words.plural(
                "{player} moves up with {n} more point.",
                "{player} moves up with {n} more points.",
                points,
                player=player,
            )
        )
    rule = words.say("Three points for par or better, and otherwise one for finishing.")
    footer = join_lines(rule, page_footer(words, number, last))
    embed = Embed("", description, Colour.GOLD, tuple(fields_of(words.say("Your place"), own)), footer)
    period = words.say("This week") if board.period is Period.WEEK else words.say("This month")
    buttons = (
        *pager("daily_ranking", board.period, number, last),
        play_button(words),
        *tabs(words, "daily", board.period),
    )
    return Post(f"📅 {bold(words.say('Daily deal'))} · {period}", (embed,), buttons)


def proof(words: Wording, deal: Deal) -> Post:
    return proofs.proof(words, title(words, deal.day), commitment(deal.secret), deal.secret, deal.day.salt)


def _row(words: Wording, result: DailyResult, par: DailyScore | None) -> str:
    compared = f" · {_compared(words, result.score, par)}" if par else ""
    return join_lines(place_heading(words, result.place, result.player), score(words, result.score) + compared)


def _tally_row(words: Wording, tally: Tally) -> str:
    points, days = (
        words.plural("{n} point", "{n} points", tally.points),
        words.plural("{n} deal", "{n} deals", tally.days),
    )
    return join_lines(place_heading(words, tally.place, tally.player), f"{bold(points)} · {days}")


def _compared(words: Wording, scored: DailyScore, par: DailyScore) -> str:
    if scored == par:
        return words.say("At par")
    return words.say("Above par") if scored > par else words.say("Below par")


def streaks_line(words: Wording, streaks: Streaks) -> str:
    return "📅 " + words.say("Daily streak: **{now}**, best **{best}**", now=streaks.current, best=streaks.best)
