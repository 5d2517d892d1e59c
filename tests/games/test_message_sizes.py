"""Every kind of message, at its largest, in every language, against Discord's limits."""

import re
from functools import cache, partial

import pytest

from bot.core.languages import catalogues
from bot.core.paging import Page
from bot.core.people import Person
from bot.core.periods import Period
from bot.core.post import length
from bot.core.refusals import Refusal
from bot.core.settings import Settings
from bot.core.wording import Wording
from bot.discord_ui.permissions import PERMISSIONS, cannot_post, invite_link
from bot.features.blocks.service import MOST_BLOCKS, BlockList
from bot.features.blocks.views import block_list
from bot.features.champions.model import Champions, Obstacle, Stuck
from bot.features.champions.views import announcement, warnings
from bot.features.daily import views
from bot.features.daily.model import DailyResult, News
from bot.features.help.views import RULES_PAGES, rules
from bot.features.history import views as past
from bot.features.privacy import views as privacy
from bot.features.rankings.model import Career, Leaderboard, Season, Standing, Stats, Table
from bot.features.rankings.views import all_achievements, leaderboard, stats_post
from bot.features.settings.views import settings_post
from bot.games.boards import details, notices
from bot.games.boards.board import board, first_board, log_entry
from bot.games.boards.challenges import invitation, thread_name
from bot.games.boards.own_games import ask_before_leaving, new_practice_question, own_games, resigning_question
from bot.games.model.achievements import ACHIEVEMENTS
from bot.games.model.challenge import ChallengeStatus
from bot.games.model.day import Day
from bot.games.model.match import Status
from bot.games.model.modes import TACTICS
from bot.games.model.origin import Practice, Unranked
from bot.games.model.result import Score
from bot.games.model.terms import Pace, Terms
from bot.games.model.visible import challenge_view, match_view
from engine import Game, Level
from engine.daily import DailyScore
from tests.support import positions
from tests.support.decks import CASES, LARGEST_TABLE, decks_of
from tests.support.marks import every_language
from tests.support.positions import but
from tests.support.sizes import size_faults
from tests.support.texts import TEXTS

BIG = 2**63 - 100
EVERYTHING = tuple(each.key for each in ACHIEVEMENTS)


def challenges(players):
    challenge = positions.challenge(players, id=BIG, round_limit=500, unranked=Unranked.DAILY_LIMIT)
    yield from (challenge, but(challenge, opponent=None), but(challenge, mode=TACTICS, pace=Pace.SLOW))
    yield but(challenge, mode=TACTICS, origin=Practice(), level=Level.GENERAL)
    for status in ChallengeStatus:
        yield from (but(challenge, status=status), but(challenge, status=status, origin=Practice()))


def matches(players):
    for decks in (LARGEST_TABLE, *map(decks_of, list(CASES)[:26])):
        dealt = but(positions.dealt(players, decks, 500), id=BIG, salt=str(BIG), unranked=Unranked.DAILY_LIMIT)
        settled = but(dealt.settled(4e9), origin=positions.A_FIXTURE)
        yield from (but(dealt, flipped=0), dealt.played_out(4e9), dealt.resigned_by(0, 4e9))
        if settled.is_open:
            yield from (settled, but(settled, flipped=0, auto=(True, False)), settled.called_off(None, 4e9))
        else:
            yield positions.with_every_achievement(settled)


def tactics_matches(players):
    in_play = dict(positions.tactics_deals(players)) | dict(positions.tactics_rounds(players))
    waiting = dict(positions.waits(in_play["largest, three wars"]))
    yield from (but(match, id=BIG) for match in (in_play | waiting).values())
    for _, match in positions.endings(players, TACTICS):
        yield but(positions.with_rating_changes(positions.with_every_achievement(match)), id=BIG)


@cache
def match_views(players):
    """Return the views of the largest matches. They are cached, being the same in every language."""
    return [match_view(each, BIG) for each in (*matches(players), *tactics_matches(players))]


def every_post(words, name):
    players = (Person(BIG, name), Person(BIG + 1, name))
    link = invite_link(BIG)
    for match in match_views(players):
        post = board(words, match)
        yield post._replace(content=post.content + cannot_post(words, PERMISSIONS))
        yield from (details.details(words, match), board(words._replace(pictures=False), match))
        if match.last_round:
            yield log_entry(words, match.last_round, players, match.last_kept)
        if match.flipped is not None:
            yield from (notices.first_flip(words, match), first_board(words, match))
            yield from (notices.reminder(words, match), notices.too_late(words, match, BIG))
            yield from (notices.put_on_auto(words, match, (0, 1)), notices.spectators_copy(words, match, BIG))
        yield notices.thread_link(words, match)
        assert length(thread_name(words, players)) <= 100
        yield own_games(words, [(match, f"https://discord.com/channels/{BIG}/{BIG}/{BIG}")] * 99)
        if match.status is Status.FINISHED:
            yield notices.shared_result(words, match)
            yield from (past.replay(words, match, step) for step in (0, 1))
            yield past.history(words, players[0], Page([match._replace(id=BIG + n) for n in range(10)], 99_998, 99_999))
            assert length(past.choice(words, match)) <= 100
    yield block_list(words, BlockList(True, [players[0]] * MOST_BLOCKS, erased=99))
    score = Score(999_999, 999_999, 99_999)
    for challenge in (challenge_view(each, BIG) for each in challenges(players)):
        yield from (invitation(words, challenge, score), own_games(words, [(challenge, link[:90])] * 99))
    match = match_views(players)[0]._replace(id=BIG)
    yield ask_before_leaving(words, [resigning_question(match._replace(id=BIG + n)) for n in range(7)], 4e9)
    yield new_practice_question(match, Terms(TACTICS, 500, Level.CAPTAIN)).render(words, 4e9)
    standing = Standing(100_000, players[0], score, 99_999)
    page = Page([standing] * 10, 9_998, 9_999)
    seasons = [Season(Table(1, 202612, "tactics", True), [standing] * 3)] * 12
    yield leaderboard(words, Leaderboard(TACTICS, Period.MONTH, 4e9, page, players[0], standing, 999, seasons))
    career = Career(score, 999, 999, 10**7, 10**8, 0.001, 4e9, EVERYTHING)
    yield stats_post(words, Stats(players[0], career, Score(1), players[1], score))
    for achievements in (), EVERYTHING:
        stats = Stats(players[0], career._replace(achievements=achievements), Score(1), players[1], score)
        yield all_achievements(words, stats)
    crowd = [Person(BIG + number, name) for number in range(64)]
    yield announcement(words, Champions(202609, seasons[0], crowd, crowd[::-1]))
    results = [
        DailyResult(1 + number % 3, person, DailyScore(988 + number % 3), 1 + number % 3)
        for number, person in enumerate(crowd)
    ]
    results.sort(key=lambda result: result.place)
    news = News(Day(99_999), False, results, results, DailyScore(988), 9999)
    yield views.daily_post(words._replace(pictures=False), news)
    blanks = {"most": 64, "seconds": 99, "link": link, "card": "10♠", "hour": 8, "number": 9999, "now": "20:00"}
    blanks |= {
        "zone": "UTC",
        "zones": "UTC",
        "player": name,
        **dict.fromkeys(("lapses", "next", "until", "again"), 4 * 10**9),
    }
    for text in vars(TEXTS).values():
        any_other_blank = dict.fromkeys(re.findall(r"{(\w+)}", text), name)
        yield Refusal(text, **any_other_blank | blanks).render(words)
    yield from (rules(words, page) for page in range(len(RULES_PAGES)))
    yield from (
        privacy.ERASURE_QUESTION.render(words, 4e9, is_asked_again=True),
        settings_post(
            words,
            Settings(),
            changed=False,
            notes=[partial(warnings, obstacles=Obstacle, stuck=Stuck([Obstacle.NEEDS_2FA], 4e9))],
        ),
    )
    yield privacy.privacy(words)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("*" * 32, id="markup", marks=pytest.mark.slow),
        pytest.param("😀" * 32, id="emoji"),
        pytest.param("א" + "_" * 31, id="right to left", marks=pytest.mark.slow),
    ],
)
@every_language
async def test_every_message_fits(locale, name):
    for post in every_post(Wording(locale), name):
        assert size_faults(post, locale) == [], post
        for embed in post.embeds:
            if embed.picture:
                assert length(embed.picture.describe()) <= 1024


async def test_help_fits_in_every_language(live):
    """It lists the bot's real commands, so it is asked of the bot. The stand-in refuses what is too large."""
    for locale in catalogues():
        live.ann.locale = locale
        first = await live.run(live.ann, "help")
        *_, more = first.buttons
        assert "`/challenge`" in first.text
        assert "`/challenge`" in (await live.press(live.ann, first, more)).text


def test_the_largest_table_is_the_largest():
    assert Game.start(LARGEST_TABLE).play()[1].depth == 51
