"""A tournament as a record of an export, and in a person's own download."""

from collections.abc import AsyncIterator, Callable, Mapping
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta

from bot.core.languages import ENGLISH
from bot.core.people import LARGEST_ID, Person
from bot.core.places import Place
from bot.core.settings import Settings
from bot.core.times import is_zone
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
_READ_AT_ONCE = 100


class ExportedTournament(ExportRecord, tag="tournament", kw_only=True):
    """A tournament in an export, without its games. The names of the fields are the file's keys."""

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
    muted: bool = False  # Discord refuses its posts
    starters: dict[Id, Id] = msgspec.field(default_factory=dict)  # each thread's starter message, by pairing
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
        """Yield a record for every tournament, in order of id. One that is damaged is yielded as unreadable."""
        last_id = 0
        while batch := await store.read(db, "t.id > ? ORDER BY t.id LIMIT ?", last_id, _READ_AT_ONCE):
            for tournament_id, tournament in batch.items():
                if tournament:
                    yield cls._from_tournament(tournament, await live_store.find(db, tournament_id))
                else:
                    yield UnreadableRecord("tournament", tournament_id)
            last_id = max(batch)

    @classmethod
    def _from_tournament(cls, tournament: Tournament, messages: MessageSet | None) -> Self:
        """Return the record of a tournament, given what is stored about its messages, if anything."""
        entrants = tournament.entrants
        message_id = messages.live_id if messages else None
        return cls(
            id=tournament.id,
            guild_id=tournament.place.guild_id,
            channel_id=tournament.place.channel_id,
            opener_id=tournament.opener_id,
            entrants=[entrant.id for entrant in entrants],
            phase=tournament.phase,
            secret=tournament.secret,
            salt=int(tournament.salt) if tournament.salt else None,
            champion_id=tournament.champion_id,
            announced=tournament.announced,
            announcement_id=tournament.announcement_id,
            threads=tournament.threads,
            muted=messages is not None and messages.forbidden,
            starters=dict(tournament.thread_starters),
            archived=sorted(tournament.archived),
            locale=tournament.place.locale,
            message_id=message_id or 0,
            opened_at=tournament.opened_at,
            name=tournament.name,
            mode=tournament.mode.key,
            schedule=tournament.schedule,
            reminded=tournament.reminded,
            withdrawn=sorted(entrant.id for entrant in entrants if entrant.withdrawn),
            without_threads=[entrant.id for entrant in entrants if not entrant.can_use_threads],
            regulars=[entrant.id for entrant in entrants if entrant.regular],
            champions=[entrant.id for entrant in entrants if entrant.has_title],
            format=Format.ARENA if tournament.is_arena else Format.KNOCKOUT,
            minutes=tournament.minutes,
            started_at=tournament.started_at,
            edition=tournament.edition,
        )

    def to_json(self) -> dict[str, Any]:
        """Return the record as JSON, with the salt and the starters' ids as strings, like every other id."""
        starters = {str(pairing): str(message_id) for pairing, message_id in self.starters.items()}
        salt = str(self.salt) if self.salt else None
        return super().to_json() | {"salt": salt, "starters": starters}

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Check the record and store its tournament, with a timer for its job if there is still something to do."""
        self._check()
        tournament = self._to_tournament(tx.now)
        await store.insert(tx, tournament)
        await store.save_entrants(tx, tournament)
        owes_announcement = self.phase is Phase.FINISHED and not self.announced
        needs_job = not tournament.is_over or owes_announcement
        if needs_job:
            await timers.set_to(tx, store.timer(tournament), tx.now)

        posted = (PostedMessage(Role.OVERVIEW, self.message_id),) if self.message_id else ()
        messages = MessageSet(
            self.id, store.KIND, self.guild_id, self.channel_id, messages=posted, forbidden=self.muted
        )
        # A message that is there may have moved on since the backup, so it stays until the tournament next changes.
        repaint = needs_job and not posted and not tournament.is_overdue(tx.now)
        await live_store.restore(tx, messages, repaint=repaint)

    def _to_tournament(self, now: float) -> Tournament:
        """Return the tournament that this record describes. If it does not say when it was opened, that is `now`."""
        edition = self.edition or EDITION
        if not self.edition and self.phase not in (Phase.OPEN, Phase.RUNNING):
            edition = FIRST_EDITION  # it ended before exports named the rules, and keeps those that it had
        return Tournament(
            id=self.id,
            place=Place(self.guild_id, self.channel_id, self.locale, Settings()),
            opener_id=self.opener_id,
            secret=self.secret,
            opened_at=now if self.opened_at is None else self.opened_at,
            entrants=tuple(self._to_entrant(user_id) for user_id in self.entrants),
            threads=self.threads,
            phase=self.phase,
            salt=str(self.salt) if self.salt else None,
            started_at=self.started_at,
            announced=self.announced,
            announcement_id=self.announcement_id,
            thread_starters=tuple(self.starters.items()),
            archived=frozenset(self.archived),
            name=self.name[:LONGEST_TOURNAMENT_NAME],
            mode=MODES[self.mode],
            schedule=self.schedule,
            reminded=self.reminded,
            minutes=self.minutes,
            edition=edition,
        )

    def _to_entrant(self, user_id: int) -> Entrant:
        """Return the entrant with this id as the record's lists describe them. Names are stored elsewhere."""
        return Entrant(
            Person(user_id, ""),
            can_use_threads=user_id not in self.without_threads,
            regular=user_id in self.regulars,
            withdrawn=user_id in self.withdrawn,
            has_title=user_id in (self.champion_id, *self.champions),
        )

    def _check(self) -> None:
        """Raise RecordError if the fields, each valid alone, do not add up to a tournament that the bot can run."""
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
    """Return, for a person's download, their part in each tournament that they opened or entered."""
    blank_entrant = Entrant(Person(user_id, ""))  # stands in where they opened a tournament but are not in it
    tournaments = []
    for tournament in await store.opened_or_entered_by(db, user_id):
        has_entered = tournament.has_entrant(user_id)
        entrant = tournament.entrant(user_id) if has_entered else blank_entrant
        tournaments.append(
            {
                "id": str(tournament.id),
                "guild_id": str(tournament.place.guild_id),
                "phase": tournament.phase,
                "name": tournament.name,
                "opened": tournament.opener_id == user_id,
                "entered": has_entered,
                "every_week": entrant.regular,
                "withdrew": entrant.withdrawn,
                "won": entrant.has_title,
            }
        )
    return {"tournaments": tournaments}
