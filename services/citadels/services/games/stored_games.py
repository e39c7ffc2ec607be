"""The stored events of the games that a pool thinks about, kept so that each is read once."""

from functools import partial

from cachetools import TTLCache

from citadels.eventstore import EventStore
from citadels.services.games.pool_jobs import Row, StoredGame
from citadels.services.games.rewinds import went_back
from citadels.services.runtime.pacing import long_read
from citadels.tables.forks import MOST_PLAYS
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table

_CACHED_EVENTS, _CACHED_SECONDS = 100_000, 600


def require_short(table: Table) -> None:
    """Refuses a game that is too long to review or advise on."""
    if max(table.revision, table.state.events if table.state else 0) > MOST_PLAYS:
        raise Refusal("TOO_LARGE", "too_long_to_think", limit=MOST_PLAYS)


class StoredGames:
    def __init__(self, store: EventStore) -> None:
        self._store = store
        self._rows: TTLCache[str, list[Row]] = TTLCache(
            _CACHED_EVENTS, _CACHED_SECONDS, getsizeof=len
        )

    async def up_to(self, game_id: str, table: Table) -> StoredGame:
        rows = self._rows.get(game_id, [])
        if (lacking := table.revision - len(rows)) > 0:
            read = await long_read(partial(self._store.read, game_id, len(rows), lacking))
            rows = rows + [(event.at, event.format, event.payload) for event in read]
            self._rows[game_id] = rows
        if len(rows) < table.revision or rows[table.revision - 1][0] != table.at:
            self.forget(game_id)
            raise went_back()
        return StoredGame(game_id, rows[: table.revision])

    def forget(self, game_id: str) -> None:
        self._rows.pop(game_id, None)

    def forget_all(self) -> None:
        self._rows.clear()
