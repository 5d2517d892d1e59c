"""A server's ranking."""

from bot.display.post import Colour, Embed, Field, Post, fields_of, join_lines, pager
from bot.display.scores import count_wins, score_line
from bot.display.wording import Wording
from bot.languages import translatable
from bot.models.people import Person
from bot.models.ranking import Leaderboard, Period, Season, Standing

PERIODS = {
    Period.ALL: translatable("All time"),
    Period.MONTH: translatable("This month"),
    Period.WEEK: translatable("This week"),
}
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_CHAMPION_NAME = 20  # a year of joint champions must fit beside a full page


def leaderboard(words: Wording, board: Leaderboard) -> Post:
    title = f"🏆 {words.say('Leaderboard')} · {words.say(PERIODS[board.period])}"
    rows, number, last = board.page
    fields = fields_of(words.say("Past champions"), [_season(words, each) for each in board.seasons])
    if not rows:
        text = words.say("No ranked games yet. `/challenge` someone and take the top spot!")
        return Post(embeds=(Embed(title, text, Colour.GOLD, tuple(fields)),))
    if all(each.player.id != board.caller.id for each in rows):
        fields.insert(0, _own_place(words, board))
    ranking = join_lines(*(_row(words, each) for each in rows))
    embed = Embed(title, ranking, Colour.GOLD, tuple(fields), footer=page_footer(words, number, last))
    return Post(embeds=(embed,), buttons=pager("leaderboard", board.period, number, last))


def page_footer(words: Wording, number: int, last: int) -> str:
    return words.say("Page {number} of {last}", number=number + 1, last=last + 1) if last else ""


def place_heading(words: Wording, place: int, player: Person, *, with_medal: bool = True) -> str:
    heading = f"**#{place} {words.name(player)}**"
    return f"{heading} {_MEDALS[place]}" if with_medal and place in _MEDALS else heading


def _own_place(words: Wording, board: Leaderboard) -> Field:
    if board.own:
        text = _row(words, board.own._replace(player=board.caller))
    else:
        text = words.say("{player} has no ranked game yet.", player=words.name(board.caller))
    return Field(words.say("Your place"), text)


def _row(words: Wording, standing: Standing) -> str:
    place, player, score, beaten = standing
    return join_lines(
        place_heading(words, place, player, with_medal=score.wins > 0),
        f"{score_line(words, score)} · {words.percent(score.wins / score.games)}",
        words.plural("{n} opponent beaten", "{n} opponents beaten", beaten) if beaten else None,
    )


def _season(words: Wording, season: Season) -> str:
    year, month = divmod(season.month, 100)
    names = words.listing([words.name(each.player, _CHAMPION_NAME) for each in season.champions], season.more_champions)
    wins = count_wins(words, season.champions[0].score.wins)
    return f"👑 `{year}-{month:02}` {names} · {wins}"
