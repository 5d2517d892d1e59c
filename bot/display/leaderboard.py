"""A server's ranking."""

from bot.display.post import Colour, Embed, Field, Post, fields_of, lines, pager
from bot.display.stats import score_line
from bot.display.voice import Voice
from bot.languages import translatable
from bot.models.ranking import Leaderboard, Period, Season, Standing

PERIODS = {
    Period.ALL: translatable("All time"),
    Period.MONTH: translatable("This month"),
    Period.WEEK: translatable("This week"),
}
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_CHAMPION_NAME = 20  # a year of joint champions must fit beside a full page


def leaderboard(voice: Voice, board: Leaderboard) -> Post:
    title = f"🏆 {voice.say('Leaderboard')} · {voice.say(PERIODS[board.period])}"
    rows, number, last = board.page
    fields = fields_of(voice.say("Past champions"), [_season(voice, each) for each in board.seasons])
    if not rows:
        text = voice.say("No ranked games yet. `/challenge` someone and take the top spot!")
        return Post(embeds=(Embed(title, text, Colour.GOLD, tuple(fields)),))
    if board.own:
        own = _row(voice, board.own._replace(player=board.caller))
    else:
        own = voice.say("{player} has no ranked game yet.", player=voice.name(board.caller))
    embed = Embed(
        title,
        lines(*(_row(voice, each) for each in rows)),
        Colour.GOLD,
        fields=(Field(voice.say("Your place"), own), *fields),
        footer=page_footer(voice, number, last),
    )
    return Post(embeds=(embed,), buttons=pager("leaderboard", board.period, number, last))


def page_footer(voice: Voice, number: int, last: int) -> str:
    return voice.say("Page {number} of {last}", number=number + 1, last=last + 1)


def _row(voice: Voice, standing: Standing) -> str:
    place, player, score, beaten = standing
    return lines(
        f"**#{place} {voice.name(player)}** {_MEDALS.get(place, '') if score.wins else ''}".rstrip(),
        f"{score_line(voice, score)} · {voice.percent(score.wins / score.games)}",
        voice.plural("{n} opponent beaten", "{n} opponents beaten", beaten) if beaten else None,
    )


def _season(voice: Voice, season: Season) -> str:
    year, month = divmod(season.month, 100)
    names = ", ".join(voice.name(each.player, _CHAMPION_NAME) for each in season.champions)
    wins = voice.plural("**{n}** win", "**{n}** wins", season.champions[0].score.wins)
    return f"👑 `{year}-{month:02}` {names} · {wins}"
