"""A tournament as a line of an export, and of a person's own download."""

from collections.abc import AsyncIterator, Callable, Mapping
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta

from bot.core.languages import ENGLISH
from bot.core.people import LARGEST_ID, Person
from bot.core.places import Place
from bot.core.settings import Settings
from bot.core.timezones import is_zone
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import MessageSet, PostedMessage, Role
from bot.features.tournaments import store
from bot.features.tournaments.model import (
    EDITION,
    FEWEST_MINUTES,
    FIRST_EDITION,
    LONGEST_TOURNAMENT_NAME,
    MOST_ENTRANTS,
    MOST_MINUTES,
    Entrant,
    Format,
    Phase,
    Schedule,
    Tournament,
)
from bot.games.model.modes import CLASSIC, MODES
from bot.storage import timers
from bot.storage.backend import Row
from bot.storage.database import Reader, Transaction
from bot.storage.export import ExportRecord, Id, Secret, Text, Time, UserId
from bot.storage.unreadable import UnreadableRecord
from engine.record import RecordError

_Ids = Annotated[list[UserId], Meta(max_length=10_000)]  # people come and go in an arena
_AT_ONCE = 100


class ExportedTournament(ExportRecord, tag="tournament", kw_only=True):
    table = "tournaments"
    lists_of_ids = ("entrants", "archived", "withdrawn", "without_threads", "regulars", "champions")

    id: Id
    guild_id: Id
    channel_id: Id
    opener_id: UserId
    entrants: _Ids
    phase: Phase
    secret: Secret
    salt: Id | None = None
    champion_id: UserId | None = None
    announced: bool = False
    announcement_id: Id | None = None
    threads: bool = False
    muted: bool = False
    starters: dict[Id, Id] = msgspec.field(default_factory=dict)
    archived: _Ids = msgspec.field(default_factory=list)
    locale: Text = ENGLISH
    message_id: Annotated[int, Meta(ge=0, le=LARGEST_ID)] = 0
    opened_at: Time | None = None
    name: Text = ""
    mode: Text = CLASSIC.key
    schedule: Schedule | None = None
    reminded: bool = False
    withdrawn: _Ids = msgspec.field(default_factory=list)
    without_threads: _Ids = msgspec.field(default_factory=list)
    regulars: _Ids = msgspec.field(default_factory=list)
    champions: _Ids = msgspec.field(default_factory=list)
    format: Format = Format.KNOCKOUT
    minutes: Annotated[int, Meta(ge=FEWEST_MINUTES, le=MOST_MINUTES)] | None = None
    started_at: Time | None = None
    edition: Annotated[int, Meta(ge=FIRST_EDITION, le=EDITION)] | None = None

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator[ExportRecord]:
        last_id = 0
        while found := await store.read(db, "t.id > ? ORDER BY t.id LIMIT ?", last_id, _AT_ONCE):
            for tournament_id, tournament in found.items():
                if tournament:
                    yield cls._of(tournament, await live_store.find(db, tournament_id))
                else:
                    yield UnreadableRecord("tournament", tournament_id)
            last_id = max(found)

    @classmethod
    def _of(cls, tournament: Tournament, messages: MessageSet | None) -> Self:
        entrants = tournament.entrants
        return cls(
            id=tournament.id,
            guild_id=tournament.place.guild_id,
            channel_id=tournament.place.channel_id,
            opener_id=tournament.opener_id,
            entrants=[each.id for each in entrants],
            phase=tournament.phase,
            secret=tournament.secret,
            salt=int(tournament.salt) if tournament.salt else None,
            champion_id=tournament.champion_id,
            announced=tournament.announced,
            announcement_id=tournament.announcement_id,
            threads=tournament.threads,
            muted=messages is not None and messages.forbidden,
            starters=dict(tournament.starters),
            archived=sorted(tournament.archived),
            locale=tournament.place.locale,
            message_id=(messages.live_id if messages else None) or 0,
            opened_at=tournament.opened_at,
            name=tournament.name,
            mode=tournament.mode.key,
            schedule=tournament.schedule,
            reminded=tournament.reminded,
            withdrawn=sorted(each.id for each in entrants if each.withdrawn),
            without_threads=[each.id for each in entrants if not each.can_use_threads],
            regulars=[each.id for each in entrants if each.regular],
            champions=[each.id for each in entrants if each.has_title],
            format=Format.ARENA if tournament.is_arena else Format.KNOCKOUT,
            minutes=tournament.minutes,
            started_at=tournament.started_at,
            edition=tournament.edition,
        )

    def to_json(self) -> dict[str, Any]:
        starters = {str(pairing): str(message_id) for pairing, message_id in self.starters.items()}
        return super().to_json() | {"salt": str(self.salt) if self.salt else None, "starters": starters}

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        self._check()
        tournament = Tournament(
            id=self.id,
            place=Place(self.guild_id, self.channel_id, self.locale, Settings()),
            opener_id=self.opener_id,
            secret=self.secret,
            opened_at=tx.now if self.opened_at is None else self.opened_at,
            entrants=tuple(map(self._entrant, self.entrants)),
            threads=self.threads,
            phase=self.phase,
            salt=str(self.salt) if self.salt else None,
            started_at=self.started_at,
            announced=self.announced,
            announcement_id=self.announcement_id,
            starters=tuple(self.starters.items()),
            archived=frozenset(self.archived),
            name=self.name[:LONGEST_TOURNAMENT_NAME],
            mode=MODES[self.mode],
            schedule=self.schedule,
            reminded=self.reminded,
            minutes=self.minutes,
            edition=self.edition or EDITION,
        )
        if not self.edition and tournament.is_over:
            tournament = tournament._replace(edition=FIRST_EDITION)
        await store.insert(tx, tournament)
        await store.save_entrants(tx, tournament)
        is_due = not tournament.is_over or (self.phase is Phase.FINISHED and not self.announced)
        if is_due:
            await timers.set_to(tx, store.timer(tournament), tx.now)
        posted = (PostedMessage(Role.OVERVIEW, self.message_id),) if self.message_id else ()
        messages = MessageSet(
            self.id, store.KIND, self.guild_id, self.channel_id, messages=posted, forbidden=self.muted
        )
        # A message that is there may have moved on since the backup, so it stays until the tournament next changes.
        await live_store.restore(tx, messages, repaint=is_due and not posted and not tournament.is_overdue(tx.now))

    def _entrant(self, user_id: int) -> Entrant:
        return Entrant(
            Person(user_id, ""),
            can_use_threads=user_id not in self.without_threads,
            regular=user_id in self.regulars,
            withdrawn=user_id in self.withdrawn,
            has_title=user_id in (self.champion_id, *self.champions),
        )

    def _check(self) -> None:
        if len(set(self.entrants)) < len(self.entrants) or 0 in self.entrants:
            raise RecordError('"entrants" must hold different ids, none of them 0')
        has_started = self.phase in (Phase.RUNNING, Phase.FINISHED)
        if self.format is Format.ARENA:
            if not self.minutes or (has_started and not (self.salt and self.started_at)):
                raise RecordError('an arena needs its "minutes", and once it has started a "salt" and "started_at"')
        elif self.minutes or len(self.entrants) > MOST_ENTRANTS:
            raise RecordError(f'a knockout has no "minutes", and at most {MOST_ENTRANTS} "entrants"')
        elif has_started and not (self.salt and len(self.entrants) >= 2):
            raise RecordError('a tournament that has started needs a "salt" and two "entrants" or more')
        for key in ("withdrawn", "without_threads", "regulars", "champions"):
            if not set(getattr(self, key)) <= set(self.entrants):
                raise RecordError(f'"{key}" must hold only ids of "entrants"')
        if self.mode not in MODES:
            raise RecordError(f'"mode" must be one of {", ".join(MODES)}')
        if self.schedule and not is_zone(self.schedule.timezone):
            raise RecordError('"timezone" must name a time zone, such as Europe/Berlin')


async def own_data(db: Reader, user_id: int) -> dict[str, object]:
    tournaments = []
    for each in await store.opened_or_entered_by(db, user_id):
        entrant = each.entrant(user_id) if each.has_entrant(user_id) else Entrant(Person(user_id, ""))
        tournaments.append(
            {
                "id": str(each.id),
                "guild_id": str(each.place.guild_id),
                "phase": each.phase,
                "name": each.name,
                "opened": each.opener_id == user_id,
                "entered": each.has_entrant(user_id),
                "every_week": entrant.regular,
                "withdrew": entrant.withdrawn,
                "won": entrant.has_title,
            }
        )
    return {"tournaments": tournaments}
