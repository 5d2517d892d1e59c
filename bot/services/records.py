"""Looking up the past: leaderboards, careers and finished games."""

import asyncio
from contextlib import suppress

from bot.models.achievements import CATALOGUE
from bot.models.career import Career, Score
from bot.models.daily import Day
from bot.models.match import Match, Status
from bot.models.people import LARGEST_ID, NO_SERVER, Action, Person
from bot.models.ranking import Leaderboard, Page, Period, RatingBoard
from bot.models.refusal import Reason, Refusal
from bot.models.review import Review, review
from bot.models.stats import Stats
from bot.models.views import MatchView, match_view
from bot.services import steps
from bot.services.base import Service
from bot.services.recounting import OutOfDate, recount, save_recounts
from bot.storage.backend import StorageError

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
        now = self._clock.now()
        ranked = await tx.records.standing(guild_id, Period.ALL.key(now), player.id)
        attempt = await tx.matches.open_attempt(player.id, now)  # yesterday's may still carry the streak on
        day = attempt.day if attempt and attempt.day else Day.at(now)
        return Stats(
            player=player,
            career=await self._career(guild_id, player.id),
            ranked=ranked.score if ranked else Score(),
            titles=None if action.outside_servers else await tx.tournaments.titles(guild_id, player.id),
            caller=action.person,
            against_caller=await tx.records.rivalry(guild_id, player.id, action.person.id),
            rated=await tx.ratings.line_of(guild_id, player.id),
            daily=await tx.daily.streaks(player.id, day),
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
        if not found or not found[0].is_found_by(action) or found[0].status is not Status.FINISHED:
            raise Refusal(Reason.UNKNOWN_GAME if number else Reason.NO_FINISHED_GAME)
        return await self._view(action, found[0])

    async def game_with_record(self, action: Action, typed: str) -> MatchView:
        match = await self.finished_game(action, typed)
        if match.day and not match.record:
            raise Refusal(Reason.DAILY_STILL_SECRET, until=int(match.day.closes_at))
        return match

    async def game(self, action: Action, match_id: int) -> MatchView:
        """The game that a button names, as the person who pressed it may see it."""
        return await self._view(action, await steps.clicked(self._db.read(), action, match_id))

    async def suggest_games(self, action: Action, typed: str, most: int, *, counting_only: bool) -> list[MatchView]:
        found = await self._search(action, typed)
        if counting_only:
            found = [match for match in found if match.counts and not match.day]
        return [match_view(match, action.person.id) for match in found[:most]]

    async def _view(self, action: Action, match: Match) -> MatchView:
        """Somebody else's attempt would show the cards of a deal that can still be played."""
        now = self._clock.now()
        if match.day and now < match.day.closes_at and match.challenger.id != action.person.id:
            raise Refusal(Reason.DAILY_STILL_SECRET, until=int(match.day.closes_at))
        if match.day and match.guild_id != action.guild_id:  # where it was begun, and under what name, stays there
            name = await self._db.read().people.name(action.guild_id, match.challenger.id)
            match = match._replace(guild_id=NO_SERVER, channel_id=0, challenger=Person(match.challenger.id, name or ""))
        return match_view(match, action.person.id, now)

    async def _career(self, guild_id: int, user_id: int) -> Career:
        """With any achievement that has been added since its games were played."""
        reader = self._db.read()
        career = await reader.records.career(guild_id, user_id)
        if career.catalogue == CATALOGUE:
            return career
        counted = await recount(reader, guild_id, user_id)
        with suppress(OutOfDate, StorageError):  # then the next look counts it again
            await self._db.transact(lambda tx: save_recounts(tx, guild_id, [counted]), queue=guild_id)
        return counted.career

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
