"""The post that names a month's champions, and what `/settings` says of whatever is in the way."""

from collections.abc import Iterable, Sequence

from bot.core.languages import translatable
from bot.core.people import Person
from bot.core.post import Post, bold, join_lines, join_paragraphs
from bot.core.wording import Wording, mentions
from bot.features.champions.model import Champions, Obstacle, Stuck
from bot.features.rankings import season_score

_OBSTACLE_TEXTS = {
    Obstacle.NO_MANAGE_ROLES: translatable(
        "I can't give that role yet: I need **Manage Roles**, which my invite link doesn't ask for. In Server Settings,"
        " under Roles, give it to my role, and drag my role above the champions'. Then set `champion_role` again."
    ),
    Obstacle.ROLE_TOO_HIGH: translatable(
        "I can't give that role yet, as it isn't below my highest. In Server Settings, under Roles, drag my role above"
        " it. Then set `champion_role` again."
    ),
    Obstacle.ROLE_UNCHECKED: translatable(
        "I couldn't check the order of the roles. I can give that one only if my own role is above it."
    ),
    Obstacle.POST_REFUSED: translatable(
        "Discord refused my announcement of last month's champions. Check that the channel is still there, and that I"
        " have **View Channel** and **Send Messages** in it."
    ),
    Obstacle.ROLE_REFUSED: translatable(
        "Discord won't let me give the champions' role or take it back. I need **Manage Roles**, and my own role must"
        " be above it."
    ),
    Obstacle.ROLE_DELETED: translatable(
        "The champions' role has been deleted. Pick another, or clear `champion_role`."
    ),
    Obstacle.CHAMPION_AWAY: translatable("A champion has left this server, and gets the role if they come back."),
    Obstacle.NEEDS_2FA: translatable(
        "This server requires 2FA for moderation, so I can give and take roles only if the Discord account that owns"
        " me has two-factor authentication. Ask whoever hosts me to turn it on."
    ),
}

# So many names, with their mentions, fit one message.
_MOST_CHAMPIONS = 12
_MOST_DAILY_WINNERS = 3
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
    """Return the post that names and pings a month's champions and its best at the daily deal.

    It has no embed, so it needs no permission but Send Messages.
    """
    year, month_of_year = divmod(champions.month, 100)
    month = words.say("{month} {year}", month=words.say(_MONTHS[month_of_year - 1]), year=year)
    named_champions = champions.people[:_MOST_CHAMPIONS]
    named_daily_winners = champions.daily_winners[:_MOST_DAILY_WINNERS]

    lines = []
    if champions.season and named_champions:
        headline = words.one_or_several(
            "{names} is the champion of {month}: {score}!",
            "{names} are the champions of {month}: {score}!",
            len(champions.people),
            names=_names(words, named_champions, total=len(champions.people)),
            month=month,
            score=season_score(words, champions.season),
        )
        lines.append(f"👑 {headline}")
    if named_daily_winners:
        names = _names(words, named_daily_winners, total=len(champions.daily_winners))
        lines.append("📅 " + words.say("Best at the daily deal in {month}: {names}!", month=month, names=names))
    lines.append(words.say("A new month has begun. Join in with `/play`."))

    # Somebody who has won both is pinged once.
    pinged_by_id = {person.id: person for person in (*named_champions, *named_daily_winners)}
    lines.append(mentions(list(pinged_by_id.values())))
    return Post(join_lines(*lines), pings=tuple(pinged_by_id))


def _names(words: Wording, named: Sequence[Person], total: int) -> str:
    """List these people by name, in bold, and say how many more of the `total` there are."""
    return words.listing([bold(words.name(person)) for person in named], unnamed=total - len(named))


def warnings(words: Wording, obstacles: Iterable[Obstacle], stuck: Stuck | None) -> str:
    """Warn an admin of the obstacles that are foreseen, and then of those that the last try met. This may be empty."""
    paragraphs = [_warning(words, obstacle) for obstacle in obstacles]
    if stuck:
        lines = [_warning(words, obstacle) for obstacle in stuck.obstacles]
        next_try = words.say(
            "I'll try again <t:{at}:R>, or at once if you set that option again.", at=int(stuck.next_try_at)
        )
        paragraphs.append(join_lines(*lines, next_try))
    return join_paragraphs(*paragraphs)


def _warning(words: Wording, obstacle: Obstacle) -> str:
    return "⚠️ " + words.say(_OBSTACLE_TEXTS[obstacle])
