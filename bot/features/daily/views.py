"""The daily deal's texts: above a board, in its leaderboards, and in a server's daily post. None shows a card."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from bot.core import shared_buttons
from bot.core.paging import MEDALS, page_footer, pager, place_heading
from bot.core.people import Person
from bot.core.periods import Period
from bot.core.post import Button, Colour, Embed, Post, Style, bold, fields_of, join_lines, join_paragraphs
from bot.core.wording import Wording, moment
from bot.features.daily.model import DailyBoard, DailyResult, Deal, News, Placing, Streaks, Tally, TallyBoard
from bot.games.boards import proofs
from bot.games.boards.daily import STAR, score, stars_and_score, streak, title
from bot.games.boards.tabs import DAILY, tabs
from bot.games.model.visible import MatchView
from bot.games.pictures import Step, people_on, podium_picture
from engine import commitment
from engine.daily import DAILY_ROUNDS, MOST_POOR_FOR_TWO_STARS, DailyScore

# The daily post names at most so many of those who share a place or a number of stars, so that it fits one message.
_MOST_NAMED = 6
_LONGEST_NAME = 20


def shared_result(words: Wording, match: MatchView) -> Post:
    """Return the public post of a finished attempt: its stars, score and streak, and a button for others to play."""
    assert match.origin.day and match.daily_score
    result = bold(stars_and_score(words, match.result.daily_stars, match.daily_score))
    content = join_lines(
        f"{bold(title(words, match.origin.day))} · {words.name(match.players[0])}",
        f"{result} · {streak(words, match.result.daily_streak)}",
    )
    return Post(content, buttons=(_play_button(words),))


def what_stars_take(words: Wording, par: DailyScore) -> str:
    """Say what earns three stars, two and one, above the board of an attempt that has just begun."""
    few_poor = words.say(
        "Survive {rounds} rounds, with at most {number} poor choices",
        rounds=DAILY_ROUNDS,
        number=MOST_POOR_FOR_TWO_STARS,
    )
    return join_lines(f"{STAR * 3} {_par(words, par)}", f"{STAR * 2} {few_poor}", f"{STAR} {words.say('Finish')}")


def target(words: Wording, par: DailyScore) -> str:
    """Give a deal's par as the score to aim for."""
    return "🎯 " + _par(words, par)


def standing(words: Wording, placing: Placing | None, par: DailyScore) -> str:
    """Give a finished attempt's place on this server, if it has one, beside the deal's par."""
    if not placing:
        return target(words, par)
    place = words.say("#{place} of {players} here", place=placing.place, players=placing.players)
    return f"{bold(place)} · {target(words, par)}"


def summary_row(words: Wording, days: int, next_deal_at: float | None) -> str:
    """Give a person's daily streak, and when their next deal comes. A time of None means that today's is waiting."""
    if next_deal_at is None:
        next_deal = words.say("Today's deal is waiting.")
    else:
        next_deal = words.say("The next deal: {when}.", when=moment(next_deal_at))
    return f"{streak(words, days)} · {next_deal}"


def streaks_line(words: Wording, streaks: Streaks) -> str:
    return "📅 " + words.say("Daily streak: **{now}**, best **{best}**", now=streaks.current, best=streaks.best)


def proof(words: Wording, deal: Deal) -> Post:
    """Return the post that reveals a closed deal's secret and salt, with which anybody can check its cards."""
    return proofs.proof(words, title(words, deal.day), commitment(deal.secret), deal.secret, deal.day.salt)


def day_ranking(words: Wording, board: DailyBoard) -> Post:
    """Return a page of the leaderboard for one date's deal, with the caller's own result if it is on another page."""
    rows, page_number, last_page = board.page
    if rows:
        table = join_lines(*(_result_row(words, result) for result in rows))
    else:
        table = words.say("Nobody here has finished today's deal. Be the first, with `/daily`.")
    par = target(words, board.par) if board.par else None
    next_deal = words.say("The next deal: {when}.", when=moment(board.next_deal_at))
    description = join_paragraphs(table, join_lines(par, next_deal))

    fields = []
    if board.own and board.own not in rows:
        fields = fields_of(words.say("Your place"), [_result_row(words, board.own)])
    embed = Embed("", description, Colour.GOLD, tuple(fields), page_footer(words, page_number, last_page))

    buttons = [
        *pager("daily_table", board.day.since_epoch, page_number, last_page),
        _play_button(words),
        *tabs(words, DAILY, Period.ALL),
    ]
    if board.revealed:
        revealed_day = board.revealed.day
        label = words.say("Check deal #{number}", number=revealed_day.number)
        buttons.append(Button(label, "daily_proof", (revealed_day.since_epoch,), row=3))
    return Post(bold(title(words, board.day)), (embed,), tuple(buttons))


def tally_ranking(words: Wording, board: TallyBoard) -> Post:
    """Return a page of the leaderboard of a week's or a month's stars, with what the caller needs to move up."""
    rows, page_number, last_page = board.page
    if rows:
        table = join_lines(*(_tally_row(words, tally) for tally in rows))
    else:
        table = words.say("Nobody here has finished a deal in this period.")
    description = join_paragraphs(table, words.say("It ends {when}.", when=moment(board.ends_at)))

    own_lines = []
    if board.own and board.own not in rows:
        own_lines.append(_tally_row(words, board.own))
    if board.own and board.stars_to_move_up:
        way_up = words.plural(
            "{player} moves up with {n} more star.",
            "{player} moves up with {n} more stars.",
            board.stars_to_move_up,
            player=words.name(board.own.player),
        )
        own_lines.append(way_up)
    rule = words.say("Three stars for par, two for careful play, and one for finishing.")
    footer = join_lines(rule, page_footer(words, page_number, last_page))
    embed = Embed("", description, Colour.GOLD, tuple(fields_of(words.say("Your place"), own_lines)), footer)

    period = words.say("This week") if board.period is Period.WEEK else words.say("This month")
    buttons = (
        *pager("daily_ranking", board.period, page_number, last_page),
        _play_button(words),
        *tabs(words, DAILY, board.period),
    )
    return Post(f"📅 {bold(words.say('Daily deal'))} · {period}", (embed,), buttons)


def _result_row(words: Wording, result: DailyResult) -> str:
    """Return a player's entry in one date's table: their place, stars and score."""
    heading = place_heading(words, result.place, result.player)
    return join_lines(heading, stars_and_score(words, result.stars, result.score))


def _tally_row(words: Wording, tally: Tally) -> str:
    """Return a player's entry in a week's or a month's table: their place, stars and number of deals."""
    deals = words.plural("{n} deal", "{n} deals", tally.days)
    return join_lines(place_heading(words, tally.place, tally.player), f"**{tally.stars}** {STAR} · {deals}")


def daily_post(words: Wording, news: News) -> Post:
    """Return a server's daily post: an invitation to the deal, who has finished it, and how the date before went.

    Its text says it all, so it needs no permission but Send Messages. It pings nobody.
    """
    invitation = words.say("{deal} is ready.", deal=bold(title(words, news.day)))
    content = join_paragraphs(join_lines(invitation, _finishers(words, news.results)), _day_before(words, news))
    steps = _podium(news)
    embeds = []
    if words.pictures and steps:
        embeds.append(Embed("", "", Colour.GOLD, picture=podium_picture(words, steps)))
    return Post(content, tuple(embeds), (_play_button(words),), is_for_everybody=True)


def people_on_podium(news: News) -> list[Person]:
    """Return the people whose avatars are in the daily post's picture."""
    return people_on(_podium(news))


def post_refused(words: Wording) -> str:
    return "⚠️ " + words.say(
        "Discord refused my last daily post. Give me **Send Messages** in `daily_channel`, or pick another."
    )


def _finishers(words: Wording, results: Sequence[DailyResult]) -> str:
    """Name those who have finished the daily post's own deal, by their stars. Their scores would be spoilers."""
    lines = []
    for stars in (3, 2, 1):
        people = [result.player for result in results if result.stars == stars]
        if people:
            lines.append(f"{STAR * stars} {_names(words, people)}")
    return join_lines(*lines)


def _day_before(words: Wording, news: News) -> str:
    """Tell how the previous deal went on this server: how many played, the best of them, par, and the streak.

    A server's first post welcomes people instead, if nobody there finished that deal.
    """
    if news.is_first and not news.results_before:
        return words.say("Welcome! Everybody gets the same cards, and one attempt to earn up to three stars.")
    number = news.day.before.number
    lines = []
    if news.results_before:
        players = len(news.results_before)
        lines.append(
            words.plural(
                "{n} person here played #{number}.", "{n} people here played #{number}.", players, number=number
            )
        )
        for step in _podium(news):
            lines.append(f"{MEDALS[step.place]} {bold(_names(words, step.people))} · {step.score(words)}")
        if news.par_before:
            lines.append(target(words, news.par_before))
    else:
        lines.append(words.say("Nobody here finished #{number}.", number=number))
    if news.streak:
        days = words.plural("This server's streak: {n} day", "This server's streak: {n} days", news.streak)
        lines.append(f"🔥 {days}")
    return join_lines(*lines)


def _podium(news: News) -> list[Step]:
    """Return a step for each of the first three places in the previous deal, with everybody who shares it."""
    medallists = [result for result in news.results_before if result.place in MEDALS]
    steps = []
    for (place, scored), results in groupby(medallists, key=lambda result: (result.place, result.score)):
        people = [result.player for result in results]
        steps.append(Step(place, people, partial(score, scored=scored)))
    return steps


def _names(words: Wording, people: Sequence[Person]) -> str:
    """List the first few of these people by name, and say how many more there are."""
    names = [words.name(person, _LONGEST_NAME) for person in people[:_MOST_NAMED]]
    return words.listing(names, unnamed=len(people) - len(names))


def _par(words: Wording, par: DailyScore) -> str:
    """Give par, which is the score for keeping the card that Review rates best in every round."""
    if par.knockout_round and not par.is_knocked_out:
        return words.say("Par: a knockout by round {number}", number=par.knockout_round)
    return words.say("Par: {score}", score=score(words, par))


def _play_button(words: Wording) -> Button:
    return Button(words.say("Play"), shared_buttons.DAILY, style=Style.GO)
