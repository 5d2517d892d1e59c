"""Looking up the past: leaderboards, careers and finished games."""

import asyncio

from bot.models.career import Score, Stats
from bot.models.match import Match, Status
from bot.models.people import LARGEST_ID, Action, Person
from bot.models.ranking import Leaderboard, Page, Period, RatingBoard
from bot.models.refusal import Reason, Refusal
from bot.models.review import Review, review
from bot.models.views import MatchView, match_view
from bot.services import steps
from bot.services.base import Service

_SEASONS_SHOWN = {Period.ALL: 1, Period.MONTH: 12, Period.WEEK: 0}
_GAMES_SEARCHED = 100
_AROUND_AN_ID = "`# "


class Records(Service):
    async def leaderboard(self, action: Action, period: Period, page: int) -> Leaderboard:
        records, now, guild_id = self._db.read().records, self._clock.now(), action.guild_id
        return Leaderboard(
            period=period,
            page=await records.ladder(guild_id, period.key(now), page),
            caller=action.person,
            own=await records.standing(guild_id, period.key(now), action.person.id),
            seasons=await records.seasons_before(guild_id, Period.MONTH.key(now), _SEASONS_SHOWN[period]),
        )

    async def ratings(self, action: Action, page: int) -> RatingBoard:
        ratings, guild_id = self._db.read().ratings, action.guild_id
        own = await ratings.line_of(guild_id, action.person.id)
        return RatingBoard(await ratings.ladder(guild_id, page), action.person, own)

    async def review(self, action: Action, match_id: int) -> Review:
        match = await steps.clicked(self._db.read(), action, match_id)
        seat = match.seat_of(action.person, Reason.NOT_YOUR_REVIEW)
        if match.status is not Status.FINISHED:  # or it would be advice
            raise Refusal(Reason.OUTDATED)
        return await asyncio.to_thread(review, match, seat)

    async def stats(self, action: Action, player: Person) -> Stats:
        tx, guild_id = self._db.read(), action.guild_id
        ranked = await tx.records.standing(guild_id, Period.ALL.key(self._clock.now()), player.id)
        return Stats(
            player=player,
            career=await tx.records.career(guild_id, player.id),
            ranked=ranked.score if ranked else Score(),
            titles=await tx.tournaments.titles(guild_id, player.id),
            caller=action.person,
            against_caller=await tx.records.rivalry(guild_id, player.id, action.person.id),
        )

    async def history(self, action: Action, user_id: int, page: int) -> Page[MatchView]:
        """Each game as that player sees it."""
        matches, number, last = await self._db.read().matches.history(action.guild_id, user_id, action.person.id, page)
        return Page([match_view(match, user_id) for match in matches], number, last)

    async def finished_game(self, action: Action, typed: str) -> MatchView:
        """By its number, or the latest by players' names."""
        matches, number = self._db.read().matches, typed.strip(_AROUND_AN_ID)
        if not number:
            found = await matches.latest_finished(action.guild_id, action.person.id, 1)
        elif (match_id := game_id_in(typed)) is not None:
            match = await matches.by_id(match_id)
            found = [match] if match else []
        else:
            found = await self._search(action, typed)
        if not found or found[0].guild_id != action.guild_id or found[0].status is not Status.FINISHED:
            raise Refusal(Reason.UNKNOWN_GAME if number else Reason.NO_FINISHED_GAME)
        return match_view(found[0], action.person.id)

    async def game(self, action: Action, match_id: int) -> MatchView:
        """The game that a button names, as the person who pressed it may see it."""
        return match_view(await steps.clicked(self._db.read(), action, match_id), action.person.id)

    async def suggest_games(self, action: Action, typed: str, most: int, *, counting_only: bool) -> list[MatchView]:
        found = [match for match in await self._search(action, typed) if match.counts or not counting_only]
        return [match_view(match, action.person.id) for match in found[:most]]

    async def _search(self, action: Action, typed: str) -> list[Match]:
        """Recent games whose id or players' names hold every word typed."""
        words = typed.casefold().split()
        return [
            match
            for match in await self._db.read().matches.latest_finished(
                action.guild_id, action.person.id, _GAMES_SEARCHED
            )
            if all(any(word in text for text in _searchable(match)) for word in words)
        ]


def game_id_in(typed: str) -> int | None:
    number = typed.strip(_AROUND_AN_ID)
    if number.isdecimal() and len(number) < 20 and int(number) <= LARGEST_ID:
        return int(number)
    return None


def _searchable(match: Match) -> list[str]:
    return [str(match.id), *(player.name.casefold() for player in match.players)]
