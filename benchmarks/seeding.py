"""Fill a database as years of play would, but in seconds."""

import time

from bot.models.achievements import CATALOGUE
from bot.models.boards import BoardSet, Subject
from bot.models.match import Match
from bot.models.people import Person
from bot.models.ranking import Period
from bot.models.settings import Settings
from bot.storage import match_rows
from bot.storage.database import open_database
from engine.dealing import digest

YEAR = 365 * 86_400
_LAST_BOARDS = """
    INSERT INTO boards (subject_id, guild_id, channel_id, is_tournament, messages, wanted)
    SELECT id, guild_id, channel_id, FALSE, '[{"message_id": ' || id || ', "role": "result"}]', 1
    FROM matches WHERE id >= 10000000
"""


def _dealt(number, channel, players, now):
    people = (Person(each.id, each.name) for each in players)
    secret = digest(str(number))
    return Match(
        number, channel.guild.id, channel.id, *people, None, None, secret, "en-US", Settings(), 3600, now
    ).dealt(1, now)


async def seed(address, tables, past_games, members):
    """`tables` get a game in play each. The past games are spread over a year, among each server's `members`."""
    now = time.time()
    async with open_database(address) as db:
        async with db.writing() as tx:
            for number, (channel, players) in enumerate(tables, 2):
                match = tx.matches.save(_dealt(number, channel, players, now))
                tx.boards.save(BoardSet(Subject.of(match), wanted=match.version))
            for channel, players in tables:
                for player in players:
                    tx.people.save_name(channel.guild.id, Person(player.id, player.name))
            tx.matches.save(_dealt(1, *tables[0], now)._replace(took_part=True).played_out(now))
        if not past_games:
            return
        guild_ids = sorted({channel.guild.id for channel, _ in tables})
        async with db.backend.writer(alone=True) as writer:
            for number, guild_id in enumerate(guild_ids):
                first_id = 10**7 + number * past_games
                await writer.fetch(_copies_of_game_1(guild_id, first_id, past_games // len(guild_ids), members, now))
            await writer.fetch(_LAST_BOARDS)
            for statement in _sums(now):
                await writer.fetch(statement)
        if isinstance(address, str):
            async with db.backend.writer(alone=True) as writer:
                await writer.fetch("ANALYZE")  # as autovacuum would have by now


def _copies_of_game_1(guild_id, first_id, count, members, now):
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
    columns = match_rows.MatchRow._fields
    return f"""
        WITH RECURSIVE numbers (n) AS (
            SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {count}
        )
        INSERT INTO matches ({", ".join(columns)})
        SELECT {", ".join(changed.get(each, each) for each in columns)} FROM numbers, matches WHERE id = 1
    """


def _sums(now):
    results = """(
        SELECT guild_id, challenger_id AS me, opponent_id AS rival, 1 - winner AS won, ended_at
        FROM matches WHERE id >= 10000000
        UNION ALL SELECT guild_id, opponent_id, challenger_id, winner, ended_at FROM matches WHERE id >= 10000000
    ) AS results"""
    score = "SUM(won), SUM(1 - won), 0"
    yield f"INSERT INTO members SELECT DISTINCT me, guild_id, 'Member' FROM {results}"
    yield f"INSERT INTO rivalries SELECT me, guild_id, rival, {score} FROM {results} GROUP BY me, guild_id, rival"
    yield f"""INSERT INTO careers SELECT me, guild_id, {score}, 1, 3, 40, 500, 0.1, 0, 'first_win', COUNT(*),
                  '{CATALOGUE}'
              FROM {results} GROUP BY me, guild_id"""
    spans = [(0, 0, now), (Period.WEEK.key(now), now - 7 * 86_400, now)]
    ends = (now - months * YEAR / 12 for months in range(12))
    spans += {Period.MONTH.key(end): (Period.MONTH.key(end), end - YEAR / 12, end) for end in ends}.values()
    for key, since, until in spans:
        within = f"{results} WHERE ended_at BETWEEN {since} AND {until}"
        yield f"""INSERT INTO standings
                  SELECT me, guild_id, {key}, {score}, COUNT(DISTINCT CASE WHEN won = 1 THEN rival END)
                  FROM {within} GROUP BY me, guild_id"""
        yield f"INSERT INTO conquests SELECT DISTINCT me, guild_id, {key}, rival FROM {within} AND won = 1"
