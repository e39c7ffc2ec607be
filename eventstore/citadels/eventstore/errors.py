"""What can go wrong. No message holds a password or any part of a payload."""

import psycopg

# Classes of SQLSTATE that blame the server or the moment rather than the statement: connection,
# read-only standby, login, no such database, rollback, resources, lock, shutdown, I/O, internal.
_NOT_THE_STATEMENT = ("08", "25", "28", "3D", "40", "53", "55", "57", "58", "XX")


class StoreError(Exception):
    """The base of this package's errors. Its text is one sentence for an operator."""


class InvalidUrl(StoreError):
    """An address cannot be used as it is written."""


class Unavailable(StoreError):
    """The database did not answer. A write may or may not have been committed."""


class Conflict(StoreError):
    """The revision is not the game's next one. Nothing was stored."""


class Rejected(StoreError):
    """The database refused this data or statement. Nothing was stored."""


class SchemaTooNew(StoreError):
    """A later release has migrated the database."""


def translate(error: BaseException | None, address: str) -> StoreError:
    """Our error for the driver's, without the details and context in which it quotes data."""
    if not isinstance(error, psycopg.Error):
        return Rejected("The database cannot take this data.")
    cause = (error.diag.message_primary or str(error)).partition("\n")[0].rstrip(".")
    if error.sqlstate:
        unavailable = error.sqlstate.startswith(_NOT_THE_STATEMENT)
    else:
        unavailable = isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)
    if unavailable:
        return Unavailable(f"The database at {address} is unavailable: {cause}.")
    return Rejected(f"The database refused the request: {cause}.")
