"""What a board says of stars and par, the post that shares an attempt, and the tables. None of it shows a card."""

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


def shared(words: Wording, match: MatchView) -> Post:
    assert match.origin.day and match.daily_score
    result = bold(stars_and_score(words, match.result.daily_stars, match.daily_score))
    content = join_lines(
        f"{bold(title(words, match.origin.day))} · {words.name(match.players[0])}",
        f"{result} · {streak(words, match.result.daily_streak)}",
    )
    return Post(content, buttons=(play_button(words),))


def play_button(words: Wording) -> Button:
    return Button(words.say("Play"), shared_buttons.DAILY, style=Style.GO)


def what_stars_take(words: Wording, par: DailyScore) -> str:
    few_poor = words.say(
        "Survive {rounds} rounds, with at most {number} poor choices",
        rounds=DAILY_ROUNDS,
        number=MOST_POOR_FOR_TWO_STARS,
    )
    return join_lines(f"{STAR * 3} {par_line(words, par)}", f"{STAR * 2} {few_poor}", f"{STAR} {words.say('Finish')}")


def target(words: Wording, par: DailyScore) -> str:
    return "🎯 " + par_line(words, par)


def standing(words: Wording, placing: Placing | None, par: DailyScore) -> str:
    if not placing:
        return target(words, par)
    place = words.say("#{place} of {players} here", place=placing.place, players=placing.players)
    return f"{bold(place)} · {target(words, par)}"


def par_line(words: Wording, par: DailyScore) -> str:
    """Give par, which is what Review's best choices score."""
    if par.knockout_round and not par.is_knocked_out:
        return words.say("Par: a knockout by round {number}", number=par.knockout_round)
    return words.say("Par: {score}", score=score(words, par))


def own_line(words: Wording, days: int, next_deal_at: float | None) -> str:
    if next_deal_at is None:
        return f"{streak(words, days)} · " + words.say("Today's deal is waiting.")
    return f"{streak(words, days)} · " + words.say("The next deal: {when}.", when=moment(next_deal_at))


def ranking(words: Wording, board: DailyBoard) -> Post:
    rows, number, last = board.page
    description = join_paragraphs(
        join_lines(*(_row(words, each) for each in rows))
        or words.say("Nobody here has finished today's deal. Be the first, with `/daily`."),
        join_lines(
            target(words, board.par) if board.par else None,
            words.say("The next deal: {when}.", when=moment(board.next_deal_at)),
        ),
    )
    own = [_row(words, board.own)] if board.own and board.own not in rows else []
    embed = Embed(
        "", description, Colour.GOLD, tuple(fields_of(words.say("Your place"), own)), page_footer(words, number, last)
    )
    pages = pager("daily_table", board.day.since_epoch, number, last)
    buttons = [*pages, play_button(words), *tabs(words, DAILY, Period.ALL)]
    if board.revealed:
        day = board.revealed.day
        buttons.append(
            Button(words.say("Check deal #{number}", number=day.number), "daily_proof", (day.since_epoch,), row=3)
        )
    return Post(bold(title(words, board.day)), (embed,), tuple(buttons))


def tally_ranking(words: Wording, board: TallyBoard) -> Post:
    rows, number, last = board.page
    description = join_paragraphs(
        join_lines(*(_tally_row(words, each) for each in rows))
        or words.say("Nobody here has finished a deal in this period."),
        words.say("It ends {when}.", when=moment(board.ends_at)),
    )
    own = [_tally_row(words, board.own)] if board.own and board.own not in rows else []
    if board.own and (stars := board.stars_to_move_up):
        player = words.name(board.own.player)
        own.append(
            words.plural(
                "{player} moves up with {n} more star.",
                "{player} moves up with {n} more stars.",
                stars,
                player=player,
            )
        )
    rule = words.say("Three stars for par, two for careful play, and one for finishing.")
    footer = join_lines(rule, page_footer(words, number, last))
    embed = Embed("", description, Colour.GOLD, tuple(fields_of(words.say("Your place"), own)), footer)
    period = words.say("This week") if board.period is Period.WEEK else words.say("This month")
    buttons = (
        *pager("daily_ranking", board.period, number, last),
        play_button(words),
        *tabs(words, DAILY, board.period),
    )
    return Post(f"📅 {bold(words.say('Daily deal'))} · {period}", (embed,), buttons)


def proof(words: Wording, deal: Deal) -> Post:
    return proofs.proof(words, title(words, deal.day), commitment(deal.secret), deal.secret, deal.day.salt)


def _row(words: Wording, result: DailyResult) -> str:
    heading = place_heading(words, result.place, result.player)
    return join_lines(heading, stars_and_score(words, result.stars, result.score))


def _tally_row(words: Wording, tally: Tally) -> str:
    deals = words.plural("{n} deal", "{n} deals", tally.days)
    return join_lines(place_heading(words, tally.place, tally.player), f"**{tally.stars}** {STAR} · {deals}")


def streaks_line(words: Wording, streaks: Streaks) -> str:
    return "📅 " + words.say("Daily streak: **{now}**, best **{best}**", now=streaks.current, best=streaks.best)


# Of those who share a place or a number of stars. So many names of this length fit one message.
_MOST_NAMED = 6
_LONGEST_NAME = 20


def daily_post(words: Wording, news: News) -> Post:
    invitation = words.say("{deal} is ready.", deal=bold(title(words, news.day)))
    content = join_paragraphs(join_lines(invitation, _finished(words, news.results)), _day_before(words, news))
    embeds = []
    if words.pictures and (steps := _podium(news)):
        embeds.append(Embed("", "", Colour.GOLD, picture=podium_picture(words, steps)))
    return Post(content, tuple(embeds), (play_button(words),), is_for_everybody=True)


def people_drawn(news: News) -> list[Person]:
    return people_on(_podium(news))


def refused(words: Wording) -> str:
    return "⚠️ " + words.say(
        "Discord refused my last daily post. Give me **Send Messages** in that channel, or pick another."
    )


def _finished(words: Wording, results: Sequence[DailyResult]) -> str:
    """Name those who have played the post's own deal, by their stars. Their scores would be spoilers."""
    rows = []
    for stars in 3, 2, 1:
        if people := [each.player for each in results if each.stars == stars]:
            rows.append(f"{STAR * stars} {_names(words, people)}")
    return join_lines(*rows)


def _day_before(words: Wording, news: News) -> str:
    number = news.day.before.number
    streak = None
    if news.streak:
        streak = "🔥 " + words.plural("This server's streak: {n} day", "This server's streak: {n} days", news.streak)
    if news.is_first and not news.results_before:
        return words.say("Welcome! Everybody gets the same cards, and one attempt to earn up to three stars.")
    if not news.results_before:
        return join_lines(words.say("Nobody here finished #{number}.", number=number), streak)
    players = len(news.results_before)
    return join_lines(
        words.plural("{n} person here played #{number}.", "{n} people here played #{number}.", players, number=number),
        *(f"{MEDALS[step.place]} {bold(_names(words, step.people))} · {step.score(words)}" for step in _podium(news)),
        target(words, news.par_before) if news.par_before else None,
        streak,
    )


def _podium(news: News) -> list[Step]:
    placed = [each for each in news.results_before if each.place in MEDALS]
    return [
        Step(place, [each.player for each in sharing], partial(score, scored=scored))
        for (place, scored), sharing in groupby(placed, key=lambda each: (each.place, each.score))
    ]


def _names(words: Wording, people: Sequence[Person]) -> str:
    named = [words.name(person, _LONGEST_NAME) for person in people[:_MOST_NAMED]]
    return words.listing(named, unnamed=len(people) - len(named))
