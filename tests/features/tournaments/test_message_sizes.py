"""A tournament's messages at their largest, in every language, against Discord's limits."""

import pytest

from bot.core.people import Person
from bot.core.post import length
from bot.core.wording import Wording
from bot.features.tournaments import arena_views, knockout_views, notices
from bot.features.tournaments.live_message import TournamentSource
from tests.support.largest_tournaments import BIG, arenas, knockouts
from tests.support.marks import every_language
from tests.support.sizes import size_faults


def every_post(words, name):
    link = f"https://discord.com/channels/{BIG}/{BIG}/{BIG}"
    players = (Person(1, name), Person(2, name))
    for stages in (knockouts, arenas):
        for progress in stages(name):
            last = TournamentSource(progress)
            yield last.render(words)
        yield from (
            last.announcement(words, link),
            notices.call_off_question(last.view).render(words, 4e9, is_asked_again=True),
        )
        yield from (notices.reminder(words, last.view, link, BIG), notices.starting(words, last.view, link))
        yield from (
            notices.lapsed(words, last.view, last.view.schedule),
            notices.called_off(words, last.view, last.view.schedule),
        )
    yield arena_views.whole_table(words, last.view)
    yield arena_views.call_to_join(words, last.view, link)
    for field in (2, 4, 8, 16, 64):
        yield knockout_views.thread_starter(words, players, field)
        assert length(knockout_views.thread_name(words, players, field)) <= 100


@pytest.mark.parametrize("name", ["😀" * 32, pytest.param("*" * 32, marks=pytest.mark.slow)], ids=["emoji", "markup"])
@every_language
async def test_every_message_fits(locale, name):
    for post in every_post(Wording(locale), name):
        assert size_faults(post, locale) == [], post
