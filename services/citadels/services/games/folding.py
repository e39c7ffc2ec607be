"""Games, folded from their stored events."""

from collections.abc import AsyncIterator, Iterable
from functools import partial

from citadels.eventstore import EventStore, StoredEvent
from citadels.services.games.rewinds import went_back
from citadels.services.runtime.logs import log_fault
from citadels.services.runtime.pacing import long_read, paced
from citadels.tables import events
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table, evolve

_PAGE = 200  # what a stream that has stopped reading can hold


class Unreadable(Refusal):
    def __init__(self, revision: int) -> None:
        super().__init__("GAME_UNREADABLE", "game_unreadable", revision=revision)
        self.revision = revision


async def read_tables(store: EventStore, game_id: str) -> AsyncIterator[Table]:
    """The game after each of its events."""
    last: Table | None = None
    while True:
        # A page starts with the event that was folded last, to prove that it is the same history.
        after = last.revision - 1 if last else 0
        page = await long_read(partial(store.read, game_id, after, _PAGE))
        if last and (not page or page[0].at != last.at):
            raise went_back()
        async for table in fold(game_id, last, page[1:] if last else page):
            yield (last := table)
        if len(page) < _PAGE:
            return


async def last_table(store: EventStore, game_id: str, revision: int = 0) -> Table | None:
    """The game at that revision, by default its latest. None if there is no such game."""
    last = None
    async for table in read_tables(store, game_id):
        last = table
        if table.revision == revision:
            break
    return last


async def fold(
    game_id: str, table: Table | None, stored: Iterable[StoredEvent]
) -> AsyncIterator[Table]:
    """The game after each of the events that follow this table."""
    async for row in paced(stored):
        revision = table.revision + 1 if table else 1
        if row.revision != revision:
            raise Unreadable(revision)
        try:
            table = evolve(table, events.decode(row.format, row.payload), row.at)
        except Exception as error:  # whatever is wrong with one game must harm no other
            log_fault("game unreadable", error, game=game_id, revision=revision)
            raise Unreadable(revision) from None
        yield table
