"""The post that names a month's champions."""

from bot.display.post import Post, bold, join_lines
from bot.display.scores import count_wins
from bot.display.wording import Wording, mentions
from bot.languages import translatable
from bot.models.champions import Champions

_MOST_NAMED = 15  # with their mentions, these fit one message
_MONTHS = (
    translatable("January"),
    translatable("February"),
    translatable("March"),
    translatable("April"),
    translatable("May"),
    translatable("June"),
    translatable("July"),
    translatable("August"),
    translatable("September"),
    translatable("October"),
    translatable("November"),
    translatable("December"),
)


def announcement(words: Wording, champions: Champions) -> Post:
    """With no embed, so that it needs nothing but Send Messages."""
    year, number = divmod(champions.month, 100)
    month = words.say("{month} {year}", month=words.say(_MONTHS[number - 1]), year=year)
    named = champions.people[:_MOST_NAMED]
    names = words.listing([bold(words.name(each)) for each in named], unnamed=len(champions.people) - len(named))
    wins = count_wins(words, champions.wins)
    if len(champions.people) == 1:
        text = words.say("{player} is the champion of {month}, with {wins}!", player=names, month=month, wins=wins)
    else:
        text = words.say(
            "The joint champions of {month}, with {wins} each: {names}!", names=names, month=month, wins=wins
        )
    content = join_lines(
        "👑 " + text,
        words.say("A new month has begun: `/challenge` someone, and see `/leaderboard`."),
        mentions(named),
    )
    return Post(content, pings=tuple(each.id for each in named))
