"""A game's earlier revisions, for replays, exports, retries and streams that resume."""

from collections.abc import AsyncIterator

from citadels.eventstore import EventStore
from citadels.services.games.access import require_revision
from citadels.services.games.errors import game_not_found
from citadels.services.games.folding import last_table, read_tables
from citadels.services.games.live import GameRevision, LiveGame, Watcher
from citadels.services.games.rewinds import Known, history_lost, went_back
from citadels.services.runtime.broadcast import KEPT
from citadels.services.runtime.locks import Locks
from citadels.tables.table import Table


class HistoryReader:
    def __init__(self, store: EventStore) -> None:
        self._store = store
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

    async def missed(
        self, game: LiveGame, watcher: Watcher, until: int
    ) -> AsyncIterator[GameRevision]:
        """The revisions that a watcher lacks, up to a stored one. It moves the watcher on.

        If they are few, it yields none and gives them to the game's `revisions`, so that all the
        streams that resume after a restart share one fold.
        """
        kept = game.revisions
        if kept.end - watcher.position <= KEPT:
            async with self._reading[game.id]:
                if not kept.after(watcher.position):
                    latest = self.after(game.id, kept.end - KEPT)
                    kept.add_earlier({one.table.revision: one async for one in latest})
            if kept.after(watcher.position):
                return
        async for revision in self.after(game.id, watcher.position):
            watcher.position = revision.table.revision
            yield revision
            if watcher.position == until:
                return
        raise went_back()

    async def after(self, game_id: str, revision: int) -> AsyncIterator[GameRevision]:
        """The stored revisions that follow that one."""
        last = None
        async for table in self.tables(game_id):
            if table.revision > revision:
                yield (last := GameRevision(game_id, table, last))
