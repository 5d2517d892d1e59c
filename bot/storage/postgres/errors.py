"""Which of asyncpg's errors is a bug, and which a database that cannot be used."""

import asyncpg

from bot.storage.backend import BadStatement, DuplicateKey, NeedsAttention, StorageError

# Anything that a query can raise. A time-out is an OSError.
FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)

_BUGS = (
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.SyntaxOrAccessError,
    asyncpg.CardinalityViolationError,
    asyncpg.FeatureNotSupportedError,
    asyncpg.ProgramLimitExceededError,
)
# The server files these among the above, but they come from how it is run.
_NOT_BUGS = (asyncpg.DuplicatePreparedStatementError, asyncpg.InvalidCachedStatementError)


def translate_error(error: Exception, sql: str) -> Exception:
    """Return our exception for an error of asyncpg's: a BadStatement for a bug, and otherwise a StorageError.

    Raise it `from None`, because the original quotes the row, secret and all.
    """
    cause = _first_line(error)
    if isinstance(error, asyncpg.UniqueViolationError):
        return DuplicateKey(cause, sql)
    if isinstance(error, asyncpg.DataError):  # here even the first line quotes the value
        return BadStatement(f"a value does not fit its column ({type(error).__name__})", sql)
    if isinstance(error, asyncpg.InsufficientPrivilegeError | asyncpg.InvalidSchemaNameError):
        return NeedsAttention(f"{cause}. Let the user in DATABASE_URL own the database, its schema and its tables")
    if isinstance(error, asyncpg.DiskFullError):
        return NeedsAttention("its server's disk is full. Free some space there, and try again")
    miscounted_arguments = isinstance(error, asyncpg.InterfaceError) and cause.startswith("the server expects")
    is_bug = isinstance(error, _BUGS) and not isinstance(error, _NOT_BUGS)
    if miscounted_arguments or is_bug:
        return BadStatement(cause, sql)
    return as_storage_error(error)


def as_storage_error(error: Exception) -> StorageError:
    """Return a StorageError with the first line of an error's message. A time-out has none, and so is given one."""
    return StorageError(_first_line(error) or "it does not answer")


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
