"""The short posts around a tournament's own message."""

from bot.display.post import Post, join_lines, join_sentences
from bot.display.stages import stage_name
from bot.display.tournaments import own_name, why_it_lapsed
from bot.display.wording import Wording, mention, mentions, moment
from bot.models.links import link
from bot.models.people import Person
from bot.models.progress import Waiting
from bot.models.schedule import MOST_EMPTY_WEEKS, Schedule
from bot.models.views import TournamentView

_THREAD_NAME = 16  # a thread's name holds 100 characters


def reminder(words: Wording, event: TournamentView, link: str) -> Post:
    text = words.say("The tournament starts {when}. [See the sign-up]({link})", when=moment(event.closes_at), link=link)
    return _pinging(event.entrants, "⏰ " + _named(words, event, text))


def starting(words: Wording, event: TournamentView, link: str) -> Post:
    text = words.say("The tournament starts now. [See the bracket]({link})", link=link)
    return Post("🏆 " + _named(words, event, text))


def lapsed(words: Wording, event: TournamentView, following: Schedule | None) -> Post:
    if not event.schedule:
        text = words.say("The tournament's sign-up has lapsed: nobody started it. `/tournament` opens another.")
    else:
        planned = words.say("The tournament of {date} is off.", date=moment(event.schedule.starts_at, "f"))
        text = join_sentences(planned, why_it_lapsed(words, event), _what_follows(words, event.schedule, following))
    return _pinging(event.entrants, "⌛ " + _named(words, event, text))


def thread_starter(words: Wording, pairing: Waiting) -> Post:
    first, second = map(words.name, pairing.players)
    versus = words.say("{first} against {second}", first=first, second=second)
    return Post(f"⚔️ **{stage_name(words, pairing.field)}** · {versus}")


def thread_name(words: Wording, pairing: Waiting) -> str:
    first, second = (words.plain_name(player, _THREAD_NAME) for player in pairing.players)
    return f"{stage_name(words, pairing.field)} · {first} – {second}"


def champion(words: Wording, event: TournamentView, bracket_id: int | None) -> Post:
    assert event.champion
    winner = event.champion
    text = words.say(
        "{player} wins the tournament of {number} players! [See the bracket]({link})",
        player=f"**{words.name(winner)}**",
        number=len(event.entrants),
        link=link(event.guild_id, event.channel_id, bracket_id),
    )
    text = "🏆 " + _named(words, event, text)
    return Post(text) if winner.erased else Post(f"{text} {mention(winner)}", pings=(winner.id,))


def withdrawn(words: Wording) -> Post:
    return Post(words.say("You have withdrawn from the tournament. Your next opponent gets a walkover."))


def called_off(words: Wording, event: TournamentView) -> Post:
    if event.salt:
        text = words.say("The tournament is called off, and so are its games in play.")
    elif event.schedule:
        text = words.say("The tournament of {date} is called off.", date=moment(event.closes_at, "f"))
    else:
        text = words.say("The tournament is called off before its start.")
    is_weekly = event.schedule is not None and event.schedule.weekly
    ending = words.say("It will not come back next week.") if is_weekly else None
    return Post("🛑 " + _named(words, event, join_sentences(text, ending)))


def _what_follows(words: Wording, schedule: Schedule, following: Schedule | None) -> str | None:
    if following:
        return words.say("The next is {date}.", date=moment(following.starts_at, "F"))
    if schedule.weekly:
        return words.say(
            "That makes {number} empty weeks in a row, so I won't open another. `/tournament` can schedule it again.",
            number=MOST_EMPTY_WEEKS,
        )
    return None


def _named(words: Wording, event: TournamentView, text: str) -> str:
    name = own_name(words, event)
    return f"{name} · {text}" if name else text


def _pinging(entrants: tuple[Person, ...], text: str) -> Post:
    return Post(join_lines(text, mentions(entrants)), pings=tuple(each.id for each in entrants))
