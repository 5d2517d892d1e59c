"""The short posts around a tournament's own message, and the questions that are asked before a loss."""

from collections.abc import Iterable
from functools import partial

from bot.core.people import Person
from bot.core.post import Post, Render, join_lines, join_paragraphs, join_sentences
from bot.core.questions import Question
from bot.core.wording import LazyText, Wording, mentions, moment
from bot.features.tournaments.model import MOST_EMPTY_WEEKS, Phase, Schedule
from bot.features.tournaments.views import (
    TournamentView,
    join_button,
    kind,
    meets_anybody,
    own_name,
    why_it_is_off,
    without_threads,
)


def reminder(words: Wording, event: TournamentView, link: str, role: int | None) -> Post:
    text = words.say("The tournament starts {when}. [See the sign-up]({link})", when=moment(event.closes_at), link=link)
    post = _to_entrants(words, event, "⏰", join_sentences(text, f"<@&{role}>" if role else None))
    return post._replace(pinged_role=role)


def starting(words: Wording, event: TournamentView, link: str) -> Post:
    if event.is_arena:
        text = words.say("The arena starts now. [Join at any time]({link})", link=link)
        text = join_lines(text, meets_anybody(words))
    else:
        text = words.say("The tournament starts now. [See the bracket]({link})", link=link)
    post = _to_entrants(words, event, "🏆", join_lines(text, without_threads(words, event)))
    return post._replace(buttons=(join_button(words, event),)) if event.is_arena else post


def lapsed(words: Wording, event: TournamentView, following: Schedule | None) -> Post:
    if not event.schedule:
        text = words.say("The tournament's sign-up has lapsed: nobody started it. `/tournament` opens another.")
    else:
        planned = words.say("The tournament of {date} is off.", date=moment(event.schedule.starts_at, "f"))
        text = join_sentences(planned, why_it_is_off(words, event), _what_follows(words, event.schedule, following))
    return _to_entrants(words, event, "⌛", text)


def in_the_way(words: Wording, question: Render) -> Post:
    """Put the question about calling off a tournament to a moderator who has asked for another."""
    post = question(words)
    text = words.say("A tournament in which nobody is playing holds this channel. Call it off, then open yours again.")
    return post._replace(content=join_paragraphs(text, post.content))


def you_called_off(words: Wording) -> Post:
    return Post(words.say("The tournament is off. I'll tell its entrants."))


def summary(words: Wording, event: TournamentView, link: str, state: LazyText | None = None) -> str:
    """In a line, with the viewer's own `state` if they have one."""
    if state:
        told = state(words)
    elif event.phase is Phase.RUNNING:
        told = words.say("Under way")
    else:
        told = moment(event.closes_at) if event.schedule else words.say("Open to join")
    return f"🏆 {own_name(words, event) or kind(words, event)} · {told} " + words.say("[Go to it]({link})", link=link)


def has_joined(words: Wording, event: TournamentView) -> str:
    return join_sentences(words.say("You have joined."), moment(event.closes_at) if event.schedule else None)


def called_off(words: Wording, event: TournamentView, following: Schedule | None) -> Post:
    if event.salt:
        text = words.say("The tournament is called off, and so are its games in play.")
    elif event.schedule:
        text = words.say("The tournament of {date} is called off.", date=moment(event.closes_at, "f"))
    else:
        text = words.say("The tournament is called off before its start.")
    ending = None
    if following:
        ending = words.say("The next is {date}.", date=moment(following.starts_at, "F"))
    elif event.schedule and event.schedule.weekly:
        ending = words.say("It will not come back next week.")
    return _to_entrants(words, event, "🛑", join_sentences(text, ending))


def _what_follows(words: Wording, schedule: Schedule, following: Schedule | None) -> str | None:
    if following:
        return words.say("The next is {date}.", date=moment(following.starts_at, "F"))
    if schedule.weekly:
        return words.say(
            "That makes {number} empty weeks in a row, so I won't open another. `/tournament` can schedule it again.",
            number=MOST_EMPTY_WEEKS,
        )
    return None


def named(words: Wording, event: TournamentView, text: str) -> str:
    name = own_name(words, event)
    return f"{name} · {text}" if name else text


def pinging(people: Iterable[Person], text: str) -> Post:
    present = [each for each in people if not each.erased]
    return Post(join_lines(text, mentions(present)), pings=tuple(each.id for each in present))


def _to_entrants(words: Wording, event: TournamentView, emoji: str, text: str) -> Post:
    entrants = [each.person for each in event.entrants.values() if not each.withdrawn]
    return pinging(entrants, f"{emoji} {named(words, event, text)}")


def cost_of_calling_off(words: Wording, event: TournamentView) -> str:
    if event.phase is Phase.RUNNING:
        loss = words.say("This calls off the tournament that is under way, and its games in play.")
    elif event.schedule:
        loss = words.say("This calls off the tournament of {date}.", date=moment(event.closes_at, "f"))
    else:
        loss = words.say("This calls off the tournament before its start.")
    text = join_sentences(
        loss,
        words.plural("It has {n} entrant.", "It has {n} entrants.", len(event.entrants)),
        words.say("It will not come back next week.") if event.schedule and event.schedule.weekly else None,
    )
    hint = words.say("To end only a game in a thread, type `/end` in that thread.")
    return join_paragraphs(join_lines(own_name(words, event), text), hint)


def call_off_question(event: TournamentView) -> Question:
    return Question(partial(cost_of_calling_off, event=event), "call_off", (event.id,))


def withdraw_question(event: TournamentView) -> Question:
    text = leaving if event.is_arena else _withdrawing
    return Question(partial(text, event=event), "withdraw_confirmed", (event.id,))


def leaving(words: Wording, event: TournamentView) -> str:
    text = words.say("Leave the arena. You keep your points, and can join again.")
    return join_sentences(own_name(words, event), text)


def _withdrawing(words: Wording, event: TournamentView) -> str:
    text = words.say("Withdraw from the tournament. Your next opponent goes through, and you can't come back.")
    return join_sentences(own_name(words, event), text)
