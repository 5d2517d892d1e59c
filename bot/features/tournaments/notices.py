"""The short posts around a tournament's own message, and the questions that are asked before a loss."""

from collections.abc import Iterable
from functools import partial

from bot.core.people import Person
from bot.core.post import Post, Render, join_lines, join_paragraphs, join_sentences
from bot.core.questions import Question
from bot.core.wording import LazyText, Wording, mentions, moment
from bot.features.tournaments import views
from bot.features.tournaments.model import MOST_EMPTY_WEEKS, Phase, Schedule
from bot.features.tournaments.views import TournamentView


def reminder(words: Wording, view: TournamentView, link: str, role_id: int | None) -> Post:
    """Return the post that tells the entrants, and a role if one is given, that the tournament starts soon."""
    text = words.say("The tournament starts {when}. [See the sign-up]({link})", when=moment(view.closes_at), link=link)
    if role_id:
        text = join_sentences(text, f"<@&{role_id}>")
    return _to_entrants(words, view, "⏰", text)._replace(pinged_role=role_id)


def starting(words: Wording, view: TournamentView, link: str) -> Post:
    """Return the post that tells the entrants that a scheduled tournament starts now. An arena's has a Join button."""
    if view.is_arena:
        text = words.say("The arena starts now. [Join at any time]({link})", link=link)
        text = join_lines(text, views.blocks_warning(words))
    else:
        text = words.say("The tournament starts now. [See the bracket]({link})", link=link)
    post = _to_entrants(words, view, "🏆", join_lines(text, views.no_threads_warning(words, view)))
    if view.is_arena:
        return post._replace(buttons=(views.join_button(words, view),))
    return post


def lapsed(words: Wording, view: TournamentView, following: Schedule | None) -> Post:
    """Return the post that tells the entrants why the tournament never started, and when any `following` one does."""
    if not view.schedule:
        text = words.say("The tournament's sign-up has lapsed: nobody started it. `/tournament` opens another.")
    else:
        text = join_sentences(
            words.say("The tournament of {date} is off.", date=moment(view.schedule.starts_at, "f")),
            views.why_it_is_off(words, view),
            _what_follows_a_lapse(words, view.schedule, following),
        )
    return _to_entrants(words, view, "⌛", text)


def _what_follows_a_lapse(words: Wording, schedule: Schedule, following: Schedule | None) -> str | None:
    """Say when a weekly tournament is next held, or that it has been empty too often to come back."""
    if following:
        return words.say("The next is {date}.", date=moment(following.starts_at, "F"))
    if schedule.weekly:
        return no_more_weeks(words)
    return None


def no_more_weeks(words: Wording) -> str:
    """Say that a weekly tournament has been empty too often to come back."""
    return words.say(
        "That makes {number} empty weeks in a row, so I won't open another. `/tournament` can schedule it again.",
        number=MOST_EMPTY_WEEKS,
    )


def called_off(words: Wording, view: TournamentView, following: Schedule | None) -> Post:
    """Return the post that tells the entrants that the tournament is called off, and whether a weekly one returns."""
    if view.salt:
        text = words.say("The tournament is called off, with any games in play.")
    elif view.schedule:
        text = words.say("The tournament of {date} is called off.", date=moment(view.closes_at, "f"))
    else:
        text = words.say("The tournament is called off before its start.")
    next_week = None
    if following:
        next_week = words.say("The next is {date}.", date=moment(following.starts_at, "F"))
    elif view.schedule and view.schedule.weekly:
        next_week = words.say("Its weekly schedule ends too.")
    return _to_entrants(words, view, "🛑", join_sentences(text, next_week))


def _to_entrants(words: Wording, view: TournamentView, emoji: str, text: str) -> Post:
    """Return a post of this text, headed by the tournament's name, that pings all who have not withdrawn."""
    people = [entrant.person for entrant in view.entrants.values() if not entrant.withdrawn]
    return pinging(people, f"{emoji} {with_custom_name(words, view, text)}")


def with_custom_name(words: Wording, view: TournamentView, text: str) -> str:
    """Return the text with the tournament's name before it, if its opener gave it one."""
    name = views.custom_name(words, view)
    return f"{name} · {text}" if name else text


def pinging(people: Iterable[Person], text: str) -> Post:
    """Return a post of this text that mentions and pings these people, apart from any who have been erased."""
    pinged = [person for person in people if not person.erased]
    return Post(join_lines(text, mentions(pinged)), pings=tuple(person.id for person in pinged))


def summary(words: Wording, view: TournamentView, link: str, own_state: LazyText | None = None) -> str:
    """Return one line that links to the tournament, with the reader's `own_state` in it or else how far it has got."""
    if own_state:
        state = own_state(words)
    elif view.phase is Phase.RUNNING:
        state = words.say("Under way")
    elif view.schedule:
        state = moment(view.closes_at)
    else:
        state = words.say("Open to join")
    name = views.custom_name(words, view) or views.format_name(words, view)
    return f"🏆 {name} · {state} " + words.say("[Go to it]({link})", link=link)


def you_have_joined(words: Wording, view: TournamentView) -> str:
    """Tell somebody that they have signed up, and when the tournament starts if it is scheduled."""
    starts = moment(view.closes_at) if view.schedule else None
    return join_sentences(words.say("You have joined."), starts)


def call_off_question(view: TournamentView) -> Question:
    """Return the question that somebody must confirm before the tournament is called off."""
    return Question(partial(cost_of_calling_off, view=view), "call_off", (view.id,))


def cost_of_calling_off(words: Wording, view: TournamentView) -> str:
    """Say what would be lost by calling the tournament off, and how to end just one game instead."""
    if view.phase is Phase.RUNNING:
        loss = words.say("This calls off the tournament that is under way, with any games in play.")
    elif view.schedule:
        loss = words.say("This calls off the tournament of {date}.", date=moment(view.closes_at, "f"))
    else:
        loss = words.say("This calls off the tournament before its start.")
    sentences = [loss, words.plural("It has {n} entrant.", "It has {n} entrants.", len(view.entrants))]
    if view.schedule and view.schedule.weekly:
        sentences.append(words.say("Its weekly schedule ends too."))
    cost = join_lines(views.custom_name(words, view), join_sentences(*sentences))
    hint = words.say("To end only a game in a thread, type `/end` in that thread.")
    return join_paragraphs(cost, hint)


def in_the_way(words: Wording, question: Render) -> Post:
    """Put the question about calling off an idle tournament to a moderator who has asked for another."""
    post = question(words)
    text = words.say("A tournament in which nobody is playing holds this channel. Call it off, then open yours again.")
    return post._replace(content=join_paragraphs(text, post.content))


def you_called_off(words: Wording) -> Post:
    return Post(words.say("The tournament is off. I'll tell its entrants."))


def withdraw_question(view: TournamentView) -> Question:
    """Return the question that an entrant must confirm before they leave a running tournament."""
    return Question(partial(_cost_of_withdrawing, view=view), "withdraw_confirmed", (view.id,))


def _cost_of_withdrawing(words: Wording, view: TournamentView) -> str:
    """Say what it means to leave: an arena can be joined again, and a knockout cannot."""
    if view.is_arena:
        text = words.say("Leave the arena. You keep your points, and can join again.")
    else:
        text = words.say("Withdraw from the tournament. Your next opponent goes through, and you can't come back.")
    return join_sentences(views.custom_name(words, view), text)
