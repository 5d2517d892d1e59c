"""Every kind of message, at its largest, in every language, against Discord's limits."""

from datetime import datetime
from functools import cache

import pytest
from markdown_it import MarkdownIt

from bot.discord_ui.permissions import invite_link
from bot.display import (
    boards,
    details,
    guides,
    leaderboard,
    notices,
    offers,
    privacy,
    refusals,
    replays,
    stats,
    tournament_notices,
    tournaments,
)
from bot.display.blocks import block_list
from bot.display.champions import announcement
from bot.display.games import own_games
from bot.display.post import length
from bot.display.settings import settings_post
from bot.display.wording import Wording
from bot.languages import catalogues
from bot.models.achievements import ACHIEVEMENTS
from bot.models.career import Career, Score
from bot.models.champions import Champions, Obstacle
from bot.models.match import Fixture, Match, Play, Status
from bot.models.modes import Mode
from bot.models.people import Person
from bot.models.progress import Attempt, Forfeit, Progress
from bot.models.ranking import Leaderboard, Page, Period, Season, Standing
from bot.models.refusal import Reason, Refusal
from bot.models.schedule import Schedule
from bot.models.settings import Settings
from bot.models.stats import Stats
from bot.models.terms import Unranked
from bot.models.tournament import LONGEST_TOURNAMENT_NAME, Phase, Tournament
from bot.models.views import match_view, tournament_view
from bot.services.manners import MOST_BLOCKS
from engine import Card, Game, Level
from tests.support import positions
from tests.support.decks import CASES, LARGEST_TABLE, decks_of
from tests.support.sizes import size_faults

BIG = 2**63 - 100
EVERYTHING = tuple(each.key for each in ACHIEVEMENTS)


def matches(players):
    offer = Match(BIG, BIG, BIG, *players, 500, Unranked.DAILY_LIMIT, "f" * 64, "en-US", Settings(), 60, 4e9)
    closed = [
        offer.closed(status, 4e9) for status in Status if status not in (Status.PLAYING, Status.FINISHED, Status.VOID)
    ]
    yield from (*closed, offer._replace(opponent=None), offer._replace(unranked=Unranked.PRACTICE))
    yield from (each._replace(unranked=Unranked.PRACTICE) for each in closed)
    for decks in (LARGEST_TABLE, *map(decks_of, list(CASES)[:26])):
        dealt = offer._replace(
            status=Status.PLAYING, play_if_dealt=Play(str(BIG), decks, Game.start(decks, 500), None, 4e9)
        )
        settled = dealt.settled(4e9)._replace(earned=(EVERYTHING, EVERYTHING), fixture=Fixture(BIG, 63, 2))
        yield from (dealt._replace(flipped=0), settled, dealt.played_out(4e9), dealt.left_by(0, 4e9))
        if settled.status is Status.PLAYING:
            yield from (settled._replace(flipped=0, auto=(True, False)), settled.closed(Status.VOID, 4e9))


def tactics_matches(players):
    offer = Match(BIG, BIG, BIG, *players, 500, None, "f" * 64, "en-US", Settings(), 60, 4e9, Mode.TACTICS)
    yield from (offer, offer._replace(opponent=None), offer._replace(unranked=Unranked.PRACTICE, level=Level.GENERAL))
    in_play = dict(positions.tactics_deals(players)) | dict(positions.tactics_rounds(players))
    waiting = dict(positions.waits(in_play["largest, three wars"]))
    yield from (match._replace(id=BIG) for match in (in_play | waiting).values())
    for _, match in positions.endings(players, Mode.TACTICS):
        yield positions.with_rating_changes(positions.with_every_achievement(match))._replace(id=BIG)


def brackets(name):
    entrants = tuple(Person(BIG + number, name) for number in range(64))
    event = Tournament(BIG, BIG, BIG, BIG, "f" * 64, "en-US", Settings(), 4e9, entrants, True)
    schedule = Schedule(4e9, datetime.fromisoformat("2096-10-02T20:00"), "America/Argentina/ComodRivadavia", True)
    event = event._replace(name=(name * 2)[:LONGEST_TOURNAMENT_NAME], schedule=schedule)
    yield from (Progress(event._replace(phase=phase), {}) for phase in (Phase.OPEN, Phase.LAPSED))
    progress = Progress(event.started(BIG)._replace(withdrawn=frozenset(range(64))), {})
    while ready := [each.number for each in progress.bracket.pairings() if each.ready]:
        yield progress
        progress = progress._replace(
            latest=progress.latest | {n: Attempt(BIG, n, 1, BIG, True, None, True) for n in ready}
        )
        yield progress
        progress = progress._replace(
            latest=progress.latest | {ready[0]: Attempt(BIG, ready[0], 1, BIG, False, 0, True, Forfeit.WALKOVER)}
        )
    yield progress._replace(tournament=progress.tournament._replace(phase=Phase.FINISHED, champion_id=BIG))


@cache
def match_views(players):
    """They are the same in every language."""
    return [match_view(each, BIG) for each in (*matches(players), *tactics_matches(players))]


def every_post(words, name):
    players, link = (Person(BIG, name), Person(BIG + 1, name)), invite_link(BIG)
    for match in match_views(players):
        post = boards.board(words, match)
        yield post._replace(content=post.content + refusals.cannot_post(words, refusals.PERMISSIONS))
        if match.is_dealt:
            yield from (details.details(words, match), boards.board(words._replace(pictures=False), match))
        if match.last_round:
            yield boards.log_entry(words, match.last_round, players, match.last_kept)
        if match.flipped is not None:
            yield from (notices.first_flip(words, match), boards.first_board(words, match))
            yield from (notices.reminder(words, match), notices.too_late(words, match, BIG))
            yield from (notices.put_on_auto(words, match, (0, 1)), notices.spectators_copy(words, match, BIG))
        if match.is_dealt:
            yield notices.signpost(words, match)
            assert length(offers.thread_name(words, match)) <= 100
        yield own_games(words, [(match, f"https://discord.com/channels/{BIG}/{BIG}/{BIG}")] * 99)
        if match.status is Status.FINISHED:
            yield notices.shared_result(words, match)
            yield from (replays.replay(words, match, step) for step in (0, 1))
            yield replays.history(
                words, players[0], Page([match._replace(id=BIG + n) for n in range(10)], 99_998, 99_999)
            )
            assert length(replays.choice(words, match)) <= 100
    yield block_list(words, everybody=True, people=[BIG] * MOST_BLOCKS)
    score = Score(999_999, 999_999, 99_999)
    yield offers.offer(words, match_view(next(matches(players))), score)
    standing = Standing(100_000, players[0], score, 99_999)
    page, seasons = Page([standing] * 10, 9_998, 9_999), [Season(202612, [standing] * 3)] * 12
    yield leaderboard.leaderboard(words, Leaderboard(Period.MONTH, page, players[0], standing, seasons))
    career = Career(score, 999, 999, 10**7, 10**8, 0.001, 4e9, EVERYTHING)
    yield stats.stats(words, Stats(players[0], career, Score(1), 999, players[1], score))
    yield stats.achievements(words)
    for progress in brackets(name):
        yield tournaments.tournament(words, tournament_view(progress))
        for pairing in progress.waiting()[:1]:
            yield tournament_notices.thread_starter(words, pairing)
            assert length(tournament_notices.thread_name(words, pairing)) <= 100
    event, sign_up = tournament_view(progress), f"https://discord.com/channels/{BIG}/{BIG}/{BIG}"
    yield from (tournament_notices.champion(words, event, BIG), tournament_notices.reminder(words, event, sign_up))
    yield tournament_notices.lapsed(words, event, event.schedule)
    yield announcement(words, Champions(202609, 99_999, event.entrants))
    blanks = {"most": 64, "seconds": 99, "link": link, "card": Card.parse("10S"), "hour": 8, "now": "20:00"}
    blanks |= {"zone": "UTC", "offer": BIG, **dict.fromkeys(("lapses", "next", "until"), 4 * 10**9)}
    yield from (refusals.refusal(words, Refusal(reason, **blanks)) for reason in Reason)
    yield from (guides.rules(words, page) for page in range(len(guides.RULES_PAGES)))
    yield from (privacy.confirm_erasure(words), settings_post(words, Settings(), changed=False, obstacles=Obstacle))
    yield privacy.privacy(words)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("*" * 32, id="markup", marks=pytest.mark.slow),
        pytest.param("😀" * 32, id="emoji"),
        pytest.param("א" + "_" * 31, id="right to left", marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize("locale", catalogues())
async def test_every_message_fits(locale, name):
    for post in every_post(Wording(locale), name):
        assert size_faults(post, locale) == [], post
        assert all(length(each.picture.alt) <= 1024 for each in post.embeds if each.picture)


async def test_help_fits_in_every_language(live):
    """It lists the bot's real commands, so it is asked of the bot. The stand-in refuses what is too large."""
    for locale in catalogues():
        live.ann.locale = locale
        first = await live.run(live.ann, "help")
        [more] = first.buttons
        assert "`/challenge`" in first.text
        assert "`/challenge`" in (await live.press(live.ann, first, more)).text


def test_the_largest_table_is_the_largest():
    assert Game.start(LARGEST_TABLE).play()[1].depth == 51


@pytest.mark.parametrize(
    "name",
    [
        "**x** _y_ ~~z~~",
        "`a` ||b||",
        "[a](http://b.c) [d](e)",
        "<@1> <#2> <t:3>",
        "# a",
        "1. b",
        "> c",
        "a\\",
        "{n} %s",
        "<a:/**x**>",
    ],
)
def test_a_name_is_shown_as_it_was_written(name):
    [inline] = MarkdownIt().enable("strikethrough").parseInline(Wording("en-US").name(Person(1, name)))
    assert [(token.type, token.content) for token in inline.children] == [("text", name)]


async def test_a_name_pings_nobody(live):
    for name in ("@everyone", live.cy.mention):
        live.ann.name = name
        await live.run(live.ann, "challenge", opponent=live.bob)
    await live.run(live.bob, "flip")
    await live.run(live.ann, "flip")
    await live.run(live.ann, "flip")
    assert set().union(*(each.pings for each in live.channel.messages)) == {live.bob.id}
    assert live.discord.requests[-1].json["data"]["allowed_mentions"] == {"parse": []}
