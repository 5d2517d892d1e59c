"""The end of a soak: every game, board and sum, once the bot has nothing left to do."""

import asyncio
from collections import Counter, defaultdict

from bot.models.tournament import Phase
from tests.standin.routes import NONCE_LIFE
from tests.support.crash_games import round_on

_OWED = """
    SELECT subject_id FROM boards WHERE repaint_at IS NOT NULL OR tidy_at IS NOT NULL
    UNION ALL SELECT subject_id FROM expected_answers
    UNION ALL SELECT id FROM tournaments WHERE due_at IS NOT NULL
"""


async def nothing_owed(outages):
    while True:
        if not await outages.read(lambda db: db.backend.fetch(_OWED)):
            return
        await asyncio.sleep(1 / outages.speed)


class Audit:
    """It gathers what is broken and goes on, so that a long run still gives its figures."""

    def __init__(self):
        self.figures, self.broken = defaultdict(Counter), []

    async def take(self, db, games, tournaments):
        tx, stored = db.read(), {}
        for game in games:
            match = stored[game.id] = await game.check(tx)
            self._require(game.is_over, f"{game} is {match.status}")
            self._require(match.record.replay().outcome == match.game.outcome, f"{game} replays to another result")
            self.figures[game.kind].update(game.figures, games=1, moves=len(game.moves))
            self._boards(game, match, (await tx.boards.by_id(game.id)).live_id)
        for tournament in tournaments:
            self._tournament(tournament, await tx.tournaments.by_id(tournament.id), stored)
        await self._sums(db, stored.values())

    def _require(self, holds, otherwise):
        if not holds:
            self.broken.append(otherwise)

    def _boards(self, game, match, live_id):
        boards, figures = game.boards(), self.figures[game.kind]
        live = next((each for each in boards if each.id == live_id), None)
        self._require(live, f"{game} has no live board, of {boards}")
        if live:
            self._require(live.channel.id == match.channel_id, f"{game} has its board in another channel")
            self._require(not round_on(live) and "Accept" not in live.buttons, f"{game} shows no result: {live}")
        self._require(bool(match.parent_id or match.fixture) == (live and bool(live.channel.parent)), f"{game} moved")
        notices = [each for each in game.messages.values() if not (each.deleted or each.embeds or each.buttons)]
        for stray in [each for each in boards if each is not live] + notices:
            excuse = _excuse(game, stray)
            origin = "an answer" if stray.interaction_metadata else "own post"
            self._require(excuse, f"{game} left a stray, {origin}: {stray}")
            figures[f"strays ({excuse or origin + ' with no excuse'})"] += 1
        threads = [game.channel] if game.channel.parent else game.channel.threads
        figures["in threads"] += match.channel_id in [each.id for each in threads]
        for thread in threads:
            if thread.messages:
                self._require(thread.archived, f"{game} left its thread open")
            else:
                figures["empty threads"] += 1

    def _tournament(self, tournament, stored, matches):
        self.figures[tournament.kind]["tournaments"] += 1
        self._require(stored.phase is Phase.FINISHED, f"{tournament} is {stored.phase}")
        brackets, announced = tournament.brackets(), tournament.announcements()
        self._require([each.buttons for each in brackets] == [{}], f"{tournament} has the brackets {brackets}")
        decided = [matches[key] for key in tournament.games if matches[key].game.outcome.winner is not None]
        losers = [each.players[1 - each.game.outcome.winner].id for each in decided]
        champions = [user_id for each in announced for user_id in each.pings]
        self._require(
            sorted(losers + champions) == [each.id for each in tournament.players],
            f"{tournament} has the losers {losers} and the champions {champions}",
        )
        threads = tournament.channel.threads
        self._require(len(threads) == len(tournament.players) - 1, f"{tournament} has {len(threads)} threads")

    async def _sums(self, db, matches):
        ranked = [each for each in matches if not each.unranked]
        classic, rated = [each for each in ranked if not each.is_rated], [each for each in ranked if each.is_rated]
        wanted = {
            "SELECT COUNT(*) FROM matches": len(matches),
            "SELECT SUM(wins) FROM standings WHERE period = 0": _decided(classic),
            "SELECT SUM(wins + losses + draws) FROM standings WHERE period = 0": 2 * len(classic),
            "SELECT SUM(wins) FROM ratings": _decided(rated),
            "SELECT SUM(wins + losses + draws) FROM ratings": 2 * len(rated),
        }
        for sql, number in wanted.items():
            [(found,)] = await db.backend.fetch(sql)
            self._require((found or 0) == number, f"{sql} gives {found}, and the games {number}")


def _decided(matches):
    return sum(each.game.outcome.winner is not None for each in matches)


def _excuse(game, stray):
    """The cases of docs/reliability.md, but for a dead token: a soak's bot is never down for 14 minutes."""
    if stray.interaction_metadata:
        return "deferred" if stray.interaction_metadata["id"] in game.deferred else None
    own_posts = [each for each in game.messages.values() if each.id > stray.id and not each.interaction_metadata]
    again = min((each.posted_at for each in own_posts), default=stray.posted_at)
    if again - stray.posted_at > NONCE_LIFE:
        return "nonce forgotten"
    return "overtaken" if any(each.id > stray.id for each in game.messages.values()) else None
