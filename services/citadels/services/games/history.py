"""A game's earlier revisions, for replays, exports, retries and streams that resume."""

from collections import deque
from collections.abc import AsyncIterator

from cachetools import TTLCache

from citadels.eventstore import EventStore
from citadels.services.games.access import require_revision
from citadels.services.games.errors import game_not_found
from citadels.services.games.folding import last_table, read_tables
from citadels.services.games.live import GameRevision, LiveGame, Watcher
from citadels.services.games.rewinds import Known, history_lost, went_back
from citadels.services.runtime.broadcast import KEPT
from citadels.services.runtime.locks import Locks
from citadels.tables.table import Table

_GAMES, _SECONDS = 100, 30


class HistoryReader:
    def __init__(self, store: EventStore) -> None:
        self._store = store
        self._tails: TTLCache[str, deque[GameRevision]] = TTLCache(_GAMES, _SECONDS)
        self._reading = Locks()

    def tables(self, game_id: str) -> AsyncIterator[Table]:
        """The game after each of its events."""
        return read_tables(self._store, game_id)

    async def at(self, game: LiveGame, revision: int) -> GameRevision:
        """The game at a revision that a caller has named. 0 is the latest."""
        require_revision(game.table, revision)
        if revision in (0, game.table.revision):
            return game.latest
        table = await last_table(self._store, game.id, revision)
        if table is None:
            raise game_not_found()
        return GameRevision(game.id, table)

    async def require_known(self, game: LiveGame, known: Known) -> None:
        """Refuses a caller who has seen an event that is not in the game's history."""
        if known.revision == game.table.revision:
            times = [game.table.at]
        else:
            times = [event.at for event in await self._store.read(game.id, known.revision - 1, 1)]
        if times != [known.at]:
            raise history_lost(known)

    def forget(self, game_id: str) -> None:
        self._tails.pop(game_id, None)

    async def missed(
        self, game_id: str, watcher: Watcher, until: int
    ) -> AsyncIterator[GameRevision]:
        """The revisions that a watcher lacks, up to a stored one. It moves the watcher on."""
        async for revision in self.between(game_id, watcher.position, until):
            watcher.position = revision.table.revision
            yield revision
            if watcher.position == until:
                return
        raise went_back()

    async def between(self, game_id: str, after: int, until: int) -> AsyncIterator[GameRevision]:
        """Those after a revision, up to a later one that is known to be stored, or further."""
        tail = await self._tail(game_id, until) if until - after < KEPT else []
        if tail and tail[0].table.revision <= after + 1:
            for revision in tail[after + 1 - tail[0].table.revision :]:
                yield revision
            return
        last = None
        async for table in self.tables(game_id):
            if table.revision > after:
                yield (last := GameRevision(game_id, table, last))

    async def _tail(self, game_id: str, until: int) -> list[GameRevision]:
        """The latest revisions, which all the streams that resume after a restart then share."""
        async with self._reading[game_id]:
            tail = self._tails.setdefault(game_id, deque(maxlen=KEPT))
            last = tail[-1] if tail else None
            if last is None or last.table.revision < until:
                async for table in read_tables(self._store, game_id, last.table if last else None):
                    tail.append(last := GameRevision(game_id, table, last))
            return list(tail)
