"""Fill a database as years of play would, but in seconds."""

import asyncio
import pickle
import sys
import time
from subprocess import PIPE
from types import SimpleNamespace

from bot.core.people import Avatar, Person
from bot.core.periods import Period
from bot.core.places import Place
from bot.core.settings import Settings
from bot.games.model.achievements import CATALOGUE
from bot.games.model.challenge import Challenge
from bot.games.model.match import Match
from bot.games.model.modes import CLASSIC, TACTICS
from bot.games.model.origin import Friendly
from bot.games.model.terms import GameClock, Terms
from bot.games.service import lifecycle
from bot.games.store import matches
from bot.games.store.rows import GameRow
from bot.storage.members import save as save_member
from engine.cards import digest
from tests.support.stored import open_database

YEAR = 365 * 86_400
_LAST_BOARDS = """
    INSERT INTO live_messages (subject_id, kind, guild_id, channel_id, messages, wanted)
    SELECT id, 'game', guild_id, channel_id, '[{"message_id": ' || id || ', "role": "result"}]', 1
    FROM matches WHERE id >= 10000000
"""


def _as_person(player):
    return Person(player.id, player.name, player.username, player.avatar and Avatar(player.id, player.avatar))


def _dealt_match(number, channel, players, now, mode=CLASSIC):
    """Return a newly dealt friendly match, whose id and deal come from `number`."""
    people = (Person(player.id, player.name) for player in players)
    place = Place(channel.guild.id, channel.id, "en-US", Settings())
    challenge = Challenge(
        number,
        place,
        Terms(mode, mode.usual_round_limit),
        Friendly(),
        *people,
        digest(str(number)),
        GameClock(3600, now),
    )
    return Match.dealt(challenge, 1, now)


async def seed(address, tables, past_games, members, *, mode=CLASSIC, with_a_regular=False):
    """Fill a database with a game in play for each of `tables`, which are channels with two players, and past games.

    The past games are spread over a year, among each server's `members`. `with_a_regular` puts them all on the first
    server, and gives a tenth to its first member.
    """
    now = time.time()
    async with open_database(address) as db:
        async with db.transaction() as tx:
            for number, (channel, players) in enumerate(tables, 2):
                await lifecycle.save(tx, _dealt_match(number, channel, players, now), repaint_in=YEAR)
            for channel, players in tables:
                for player in players:
                    await save_member(tx, channel.guild.id, _as_person(player))
            first_game = _dealt_match(1, *tables[0], now, mode)  # every past game is a copy of it
            first_game = first_game.with_player(0, moved=True).with_player(1, moved=True)
            await matches.save(tx, first_game.played_out(now))
        if not past_games:
            return
        guild_ids = sorted({channel.guild.id for channel, _ in tables})
        if with_a_regular:
            guild_ids = guild_ids[:1]
        async with db.backend.writer(long=True) as writer:
            for number, guild_id in enumerate(guild_ids):
                first_id = 10**7 + number * past_games
                await writer.fetch(_copies_of_game_1(guild_id, first_id, past_games // len(guild_ids), members, now))
            if with_a_regular:
                await writer.fetch("UPDATE matches SET challenger_id = guild_id WHERE id % 10 = 0 AND id >= 10000000")
                await writer.fetch("DELETE FROM matches WHERE challenger_id = opponent_id")
            await writer.fetch(_LAST_BOARDS)
            for statement in _statements_for_totals(now):
                await writer.fetch(statement)
        if isinstance(address, str):
            async with db.backend.writer(long=True) as writer:
                await writer.fetch("ANALYZE")  # as autovacuum would have by now


async def played_games(db, count):
    """Store `count` different finished games among fifty people. Every fourth is of Tactics."""
    channel = SimpleNamespace(id=2, guild=SimpleNamespace(id=1))
    async with db.transaction() as tx:
        for number in range(1, count + 1):
            ids = 1 + number % 50, 1 + (number + 1 + number // 50 % 49) % 50
            players = [Person(user_id, "Member") for user_id in ids]
            mode = CLASSIC if number % 4 else TACTICS
            match = _dealt_match(number, channel, players, tx.now - 600 * (count - number), mode)
            match = match.with_player(0, moved=True).with_player(1, moved=True)
            await matches.insert(tx, match.played_out(match.clock.since))


async def seed_a_release(folder, address, tables, past_games, members):
    """Do what `seed` does, but with the code of the release in `folder`, and so in its format."""
    plain = [
        (
            SimpleNamespace(id=channel.id, guild=SimpleNamespace(id=channel.guild.id)),
            [SimpleNamespace(id=player.id, name=player.name) for player in players],
        )
        for channel, players in tables
    ]
    script = "import asyncio, pickle, sys, benchmarks.seeding as s; asyncio.run(s.seed(*pickle.load(sys.stdin.buffer)))"
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", script, cwd=folder, stdin=PIPE)
    await process.communicate(pickle.dumps((address, plain, past_games, members)))
    assert process.returncode == 0


def _copies_of_game_1(guild_id, first_id, count, members, now):
    """Return SQL that inserts `count` copies of game 1 into a server, over a year and among its members."""
    when = f"{now} - {YEAR / count} * ({count} - n)"
    changed = {
        "id": f"{first_id} + n",
        "guild_id": str(guild_id),
        # Members are numbered within their server, and meet in turn.
        "challenger_id": f"{guild_id} + n % {members}",
        "opponent_id": f"{guild_id} + (n + 1 + (n / {members}) % {members - 1}) % {members}",
        "winner": "((n * n / 7 + n / 3) % 2)",
        **dict.fromkeys(("started_at", "ended_at", "since"), when),
    }
    columns = GameRow._fields
    return f"""
        WITH RECURSIVE numbers (n) AS (
            SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {count}
        )
        INSERT INTO matches ({", ".join(columns)})
        SELECT {", ".join(changed.get(column, column) for column in columns)} FROM numbers, matches WHERE id = 1
    """


def _statements_for_totals(now):
    """Yield SQL that fills the members, careers, ratings and standings from the copied games."""
    results = """(
        SELECT guild_id, challenger_id AS me, opponent_id AS rival, 1 - winner AS won, ended_at
        FROM matches WHERE id >= 10000000
        UNION ALL SELECT guild_id, opponent_id, challenger_id, winner, ended_at FROM matches WHERE id >= 10000000
    ) AS results"""
    score = "SUM(won), SUM(1 - won), 0"
    yield f"INSERT INTO members (user_id, guild_id, name) SELECT DISTINCT me, guild_id, 'Member' FROM {results}"
    yield f"""INSERT INTO careers SELECT me, guild_id, {score}, 1, 3, 40, 500, 0.1, 0, 'first_win', '{CATALOGUE}'
              FROM {results} GROUP BY me, guild_id"""
    yield f"INSERT INTO ratings SELECT me, guild_id, 25, 8, {score}, 3, 1000 FROM {results} GROUP BY me, guild_id"
    spans = [(0, 0, now), (Period.WEEK.key(now), now - 7 * 86_400, now)]
    ends = (now - months * YEAR / 12 for months in range(12))
    spans += {Period.MONTH.key(end): (Period.MONTH.key(end), end - YEAR / 12, end) for end in ends}.values()
    for key, since, until in spans:
        within = f"{results} WHERE ended_at BETWEEN {since} AND {until}"
        yield f"""INSERT INTO standings
                  SELECT me, guild_id, {key}, 'classic', {score}, COUNT(DISTINCT CASE WHEN won = 1 THEN rival END)
                  FROM {within} GROUP BY me, guild_id"""
