"""The end of a soak: every game, board and sum, once the bot has nothing left to do."""

import asyncio
import re
from collections import Counter, defaultdict
from itertools import pairwise

from bot.discord_ui.live import store as live_store
from bot.features.tournaments import store
from bot.features.tournaments.model import Phase
from bot.games.model.modes import CLASSIC, TACTICS
from tests.standin.routes import NONCE_LIFE
from tests.support.boards import round_to_play
from tests.support.crash_tournament import Arena

_OWED = """
    SELECT subject_id FROM timers WHERE kind IN ('repaint', 'tidy')
    UNION ALL SELECT id FROM tournaments WHERE NOT announced AND NOT (minutes > 0 AND phase = 'running')
"""


async def nothing_owed(outages):
    while True:
        if not await outages.read(lambda db: db.backend.fetch(_OWED)):
            return
        await asyncio.sleep(1 / outages.speed)


class Audit:
    """The checks at the end of a soak. They gather what is broken and go on, so a long run still gives its figures."""

    def __init__(self):
        self.figures = defaultdict(Counter)
        self.broken = []

    async def take(self, db, games, tournaments):
        tx = db.read()
        stored = {}
        for game in games:
            match = await game.check(tx)
            stored[game.id] = match
            self._require(game.is_over, f"{game} is {match.status}")
            self._require(match.record.replay().outcome == match.game.outcome, f"{game} replays to another result")
            self.figures[game.kind].update(game.figures, games=1, moves=len(game.moves))
            self._boards(game, match, (await live_store.find(tx, game.id)).live_id)
        for tournament in tournaments:
            self.figures[tournament.kind]["tournaments"] += 1
            if isinstance(tournament, Arena):
                self._arena(tournament, await tournament.progress(db), stored)
            else:
                self._knockout(tournament, await store.by_id(tx, tournament.id), stored)
        await self._sums(db, stored.values())

    def _require(self, holds, otherwise):
        if not holds:
            self.broken.append(otherwise)

    def _boards(self, game, match, live_id):
        boards = game.boards()
        figures = self.figures[game.kind]
        live = next((each for each in boards if each.id == live_id), None)
        self._require(live, f"{game} has no live board, of {boards}")
        if live:
            self._require(live.channel.id == match.place.channel_id, f"{game} has its board in another channel")
            self._require(
                not (round_to_play(live) or {"Accept", "Continue"} & set(live.buttons)),
                f"{game} shows no result: {live}",
            )
        self._require(
            bool(match.place.parent_id or match.origin.is_in_tournament) == (live and bool(live.channel.parent)),
            f"{game} moved",
        )
        plain = [each for each in game.messages.values() if not (each.deleted or each.embeds or each.buttons)]
        notices = [each for each in plain if not each.text.startswith("**Round ")]  # the line that a round keeps
        for stray in [each for each in boards if each is not live] + notices:
            excuse = _excuse(game, stray)
            origin = "an answer" if stray.interaction_metadata else "own post"
            self._require(excuse, f"{game} left a stray, {origin}: {stray}")
            figures[f"strays ({excuse or origin + ' with no excuse'})"] += 1
        threads = [game.channel] if game.channel.parent else game.channel.threads
        figures["in threads"] += match.place.channel_id in [each.id for each in threads]
        figures["empty threads"] += sum(not thread.messages for thread in threads)

    def _arena(self, arena, progress, matches):
        """Work out an arena's points from its games' replays, and check them against the table on show."""
        self._require({each.match_id for each in progress.games} == set(arena.games), f"{arena} has a game unseen")
        games = sorted((matches[key] for key in arena.games), key=lambda each: each.origin.pairing)
        rows = []
        for player in arena.players:
            own = [each for each in games if player.id in [person.id for person in each.players]]
            overlap = any(later.play.started_at < earlier.clock.since for earlier, later in pairwise(own))
            self._require(not overlap, f"{arena} had {player.name} in two games")
            points = 0
            run = 0
            has_won = False
            for match in own:
                winner = match.record.replay().outcome.winner
                run = run + 1 if winner is not None and match.players[winner].id == player.id else 0
                has_won = has_won or run > 0
                if winner is None:
                    points += 1
                elif run >= 3:
                    points += 3
                elif run:
                    points += 2
            rows += [(player.name, points, has_won)] * bool(own)
        shown = re.findall(r"` (Player \d+) · \*\*(\d+)", "".join(each.text for each in arena.brackets()))
        best = [row[:2] for row in sorted(rows, key=lambda row: (not row[2], -row[1]))[:12]]
        self._require([(name, int(points)) for name, points in shown] == best, f"{arena} shows {shown}, not {best}")
        self._require(len(arena.announcements()) == (progress.tournament.phase is Phase.FINISHED), f"{arena}'s podium")

    def _knockout(self, tournament, stored, matches):
        self._require(stored.phase is Phase.FINISHED, f"{tournament} is {stored.phase}")
        brackets = tournament.brackets()
        announced = tournament.announcements()
        self._require(
            [list(each.buttons) for each in brackets] == [["Details"]], f"{tournament} has the brackets {brackets}"
        )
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
        ranked = [each for each in matches if not each.origin.unranked]
        classic = [each for each in ranked if each.terms.mode is CLASSIC]
        rated = [each for each in ranked if each.terms.mode is TACTICS]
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
    """Return which case of docs/reliability.md allows this stray board, or None.

    A dead token is not among them, since a soak's bot is never down for 14 minutes.
    """
    if stray.interaction_metadata:
        return "deferred" if stray.interaction_metadata["id"] in game.deferred else None
    own_posts = [each for each in game.messages.values() if each.id > stray.id and not each.interaction_metadata]
    again = min((each.posted_at for each in own_posts), default=stray.posted_at)
    if again - stray.posted_at > NONCE_LIFE:
        return "nonce forgotten"
    is_spent_ping = "has begun" in stray.text  # a press moves the game on with no new message
    return "overtaken" if is_spent_ping or any(each.id > stray.id for each in game.messages.values()) else None
