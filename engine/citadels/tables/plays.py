"""A table's history as the engine's events."""

from collections.abc import Iterator, Sequence

from citadels import engine
from citadels.tables.events import Moved, Started
from citadels.tables.table import Table


def plays_of(history: Sequence[Table]) -> Iterator[tuple[int, engine.Event]]:
    """Each event of the engine with its revision, but for the moves that were taken back.

    Those that led up to a fork have revision 0.
    """
    fork = history[0].created.fork
    for chapter in fork.chapters if fork else ():
        for play in chapter.plays:
            yield 0, play
    undone = {one.move for one in history[-1].undone}
    for table in history:
        if isinstance(table.event, Started | Moved) and table.revision not in undone:
            yield table.revision, table.event.play
