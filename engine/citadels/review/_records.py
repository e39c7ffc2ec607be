"""From a record to a game of the engine."""

from os import PathLike
from pathlib import Path

from citadels.engine import Game
from citadels.tables.plays import plays_of
from citadels.tables.records import BadRecord
from citadels.tables.verify import verified


def game_at(record: bytes | str | PathLike[str], revision: int | None = None) -> Game:
    """The game of a record, or of the file at that path, after a revision or at its last.

    It has the events so far, and the same moves bring it the same luck. Raises `ValueError` if the
    record is not sound, or had no game at that revision.
    """
    try:
        history = verified(
            record if isinstance(record, bytes) else Path(record).read_bytes()
        ).history
    except BadRecord as error:
        raise ValueError(str(error.sentence)) from None
    first, last = next(table.revision for table in history if table.state), len(history)
    if revision is not None and not first <= revision <= last:
        raise ValueError(f"The game has revisions {first} to {last}, and not {revision}.")
    return Game(history[-1].key, [play for _, play in plays_of(history[:revision])])
