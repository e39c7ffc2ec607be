"""A database that has gone back, as after a restore, and callers who saw what it lost."""

from typing import NamedTuple

from citadels.tables.refusal import Refusal


class Known(NamedTuple):
    """An event that a caller has seen. Its time tells it from another at the same revision."""

    revision: int
    at: int


def went_back() -> Refusal:
    """For a call that began before the database went back. It can be made again."""
    return Refusal("DATABASE_WENT_BACK", "database_went_back")


def history_lost(known: Known) -> Refusal:
    """For a caller who knows an event that the database no longer has."""
    return Refusal("HISTORY_LOST", "history_lost", revision=known.revision)
