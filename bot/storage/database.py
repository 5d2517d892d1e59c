"""Reading and transactions. The database is the only place where a game lives."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from math import inf

from bot.core.context import Context
from bot.core.people import NO_SERVER, Action
from bot.storage.backend import Backend, CommitInDoubt, Readable, Row, Statement, StorageError, Writer

# How long to keep asking what became of a commit. It outlasts a lost connection's hold on the write lock.
DOUBT_SECONDS = 15.0
BETWEEN_PIECES_SECONDS = 0.03  # of a big job, so that another process gets the write lock too
EVERYTHING = NO_SERVER  # as a scope. What is stored under that server's id belongs to many chats and people
_ASK_AGAIN_SECONDS = 0.25
_NO_INTERACTION = 0
# A receipt is a row which says that an interaction or a message has been acted on.
_RECEIPT = "SELECT taken_at FROM receipts WHERE interaction_id = ?"
# Scopes that are nobody's id.
_TRIAL_SCOPE = 1
SWEEPING_SCOPE = 2


class AlreadyHandled(Exception):
    """A sign that another process on the same shard acted on this interaction, and will answer it."""


class Reader:
    """A way to query the database, with the time at which it was made as `now`.

    Outside a transaction or a snapshot, each query sees what is committed by then.
    """

    def __init__(self, connection: Readable, context: Context) -> None:
        self.fetch = connection.fetch
        self.context = context
        self.features_with = context.features_with
        self.now = context.clock.now()

    async def fetch_one(self, sql: str, *args: object) -> Row | None:
        """Return a query's first row, or None if it has none."""
        rows = await self.fetch(sql, *args)
        return rows[0] if rows else None

    async def fetch_number(self, sql: str, *args: object) -> int:
        """Return the first value of a query's first row as an integer, or 0 if there is no row or the value is NULL."""
        row = await self.fetch_one(sql, *args)
        if not row:
            return 0
        return int(row[0] or 0)


class Transaction(Reader):
    """A reader that can also write. Its writes are committed together, or not at all."""

    def __init__(self, connection: Writer, context: Context, scopes: Sequence[int] = ()) -> None:
        super().__init__(connection, context)
        self._connection = connection
        self._scopes = scopes
        self._unsent: list[Statement] = []
        self._is_holding_back = False
        self.execute_many = connection.execute_many
        self.lock_records = connection.lock_records
        self.skip_locked = connection.skip_locked
        self.new_secret = context.new_secret
        self.next_timer_at = inf  # when the soonest timer that it has set is due

    async def execute(self, sql: str, *args: object) -> int:
        """Make a write, and return the number of rows that it changed."""
        assert not self._is_holding_back, "a write whose count is wanted cannot share a trip"
        return await self._connection.execute(sql, *args)

    async def write(self, sql: str, *args: object) -> None:
        """Make a write whose count of rows is not wanted. Inside `one_trip` it is held back until that block ends."""
        if self._is_holding_back:
            self._unsent.append((sql, args))
        else:
            await self._connection.execute(sql, *args)

    def write_later(self, sql: str, *args: object) -> None:
        """Hold a write back until the next `one_trip`, or else until just before the commit.

        No other statement of the transaction may depend on it.
        """
        self._unsent.append((sql, args))

    @asynccontextmanager
    async def one_trip(self) -> AsyncIterator[None]:
        """Hold back the block's calls of `write`, and send them in one round trip to the database as it ends.

        They run late and in any order, so read nothing in the block, and write no row twice.
        """
        assert not self._is_holding_back
        self._is_holding_back = True
        yield
        self._is_holding_back = False
        await self.send_unsent()

    async def send_unsent(self) -> None:
        """Send the writes that have been held back, if any, in one round trip."""
        statements = self._unsent
        if statements:
            self._unsent = []
            await self._connection.execute_together(statements)

    async def ask_for_rewrite(self) -> None:
        """Have the database rewritten later, to drop any stray copy of what this transaction erases."""
        await self._connection.ask_for_rewrite()

    def holds(self, scope: int) -> bool:
        """Return whether this transaction holds a scope. One that was begun with no scopes holds them all."""
        return not self._scopes or scope in self._scopes


class Database:
    """An open database, which hands out readers and transactions."""

    def __init__(self, backend: Backend, context: Context) -> None:
        self.backend = backend
        self.context = context
        self.next_timer_at = 0.0  # no timer that this process has set or seen is due any sooner

    def read(self) -> Reader:
        """Return a reader outside any transaction, each of whose queries sees what is committed by then."""
        return Reader(self.backend, self.context)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Reader]:
        """Yield a reader that sees the database as it stood at one moment.

        It holds nobody up, so it suits a long read.
        """
        async with self.backend.snapshot() as connection:
            yield Reader(connection, self.context)

    @asynccontextmanager
    async def transaction(self, *scopes: int) -> AsyncIterator[Transaction]:
        """Begin the only transaction in any process that holds these scopes, or with none the only one at all.

        A scope is the id of a server, of a chat outside servers, or of a person. Others wait meanwhile, so wait for
        nothing in it but its own statements.
        """
        if EVERYTHING in scopes:
            scopes = ()
        async with self.backend.turn(scopes) as connection:
            tx = Transaction(connection, self.context, scopes)
            yield tx
            await tx.send_unsent()
        self.next_timer_at = min(self.next_timer_at, tx.next_timer_at)

    @asynccontextmanager
    async def once(self, action: Action, *more_scopes: int) -> AsyncIterator[Transaction]:
        """Begin a transaction that can succeed only once for this interaction, and otherwise raises AlreadyHandled.

        It holds the scopes of the action's place and person, and saves a receipt under the interaction's id. If the
        commit gets no answer, that receipt shows whether it landed.
        """
        scopes = action.scope, action.person.id, *more_scopes
        try:
            async with self.transaction(*scopes) as tx:
                tx.write_later("INSERT INTO receipts VALUES (?, ?)", action.id, tx.now)
                yield tx
        except CommitInDoubt as doubt:
            taken_at = await self._receipt_after_doubt(action.id, scopes)
            if taken_at is None:
                raise StorageError(f"{doubt}. It did not land") from None
            if taken_at != tx.now:  # the receipt is another transaction's
                raise AlreadyHandled from None
            self.next_timer_at = min(self.next_timer_at, tx.next_timer_at)
        except StorageError:
            raise
        except Exception:
            # A second try fails on the first one's receipt, or is refused before it gets that far. Either way the
            # receipt shows that it was a second try.
            if await self.read().fetch(_RECEIPT, action.id):
                raise AlreadyHandled from None
            raise

    async def try_a_write(self) -> None:
        """Raise StorageError if a move could not be saved just now. The trial write leaves nothing behind."""
        async with self.transaction(_TRIAL_SCOPE) as tx:
            await take_receipt(tx, _NO_INTERACTION)
            await return_receipt(tx, _NO_INTERACTION)

    async def forget_receipts(self, before: float) -> None:
        """Delete the receipts of interactions and messages that were acted on before this time."""
        async with self.transaction(SWEEPING_SCOPE) as tx:
            await tx.execute("DELETE FROM receipts WHERE taken_at < ?", before)

    async def close(self) -> None:
        await self.backend.close()

    async def _receipt_after_doubt(self, interaction_id: int, scopes: Sequence[int]) -> float | None:
        """Return when an interaction's receipt was taken, or None if it was not, after a commit that got no answer.

        Keep asking for `DOUBT_SECONDS`, and raise CommitInDoubt again if the database still cannot say.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(DOUBT_SECONDS):
                while True:
                    with suppress(StorageError):
                        # Taking the same scopes waits for a COMMIT that is still on its way.
                        async with self.transaction(*scopes) as tx:
                            receipt = await tx.fetch_one(_RECEIPT, interaction_id)
                        return receipt[0] if receipt else None
                    await asyncio.sleep(_ASK_AGAIN_SECONDS)
        raise CommitInDoubt("a commit got no answer, and the database cannot be asked whether it landed")


async def take_receipt(tx: Transaction, discord_id: int) -> bool:
    """Record that the interaction or message with this id has been acted on. Return False if it was already."""
    inserted = await tx.execute("INSERT INTO receipts VALUES (?, ?) ON CONFLICT DO NOTHING", discord_id, tx.now)
    return bool(inserted)


async def return_receipt(tx: Transaction, discord_id: int) -> None:
    """Delete the receipt of an interaction or message, so that it can be acted on again."""
    await tx.execute("DELETE FROM receipts WHERE interaction_id = ?", discord_id)
