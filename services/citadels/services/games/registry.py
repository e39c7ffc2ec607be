"""The games that this node has in memory, and the one way to change a game."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from time import thread_time
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from citadels.eventstore import Batches, Conflict, EventStore, NewEvent
from citadels.services.games import lists, milestones, reminders
from citadels.services.games.errors import game_not_found
from citadels.services.games.folding import fold, last_table
from citadels.services.games.live import GameRevision, LiveGame
from citadels.services.runtime import metrics
from citadels.services.runtime.fairness import note_step
from citadels.services.runtime.locks import Locks
from citadels.services.runtime.logs import log
from citadels.services.runtime.pacing import paced
from citadels.services.runtime.topics import Topic
from citadels.tables import clock, events
from citadels.tables.change import Change
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline, Table

_GAME_ID = re.compile("[a-z0-9]{1,32}")

Command = Callable[[Change], None]


class Commit(NamedTuple):
    """This node has stored events of a game."""

    game_id: str
    table: Table  # the game after them
    due: int | None
    before: Outline | None  # None if they are its first
    follows: tuple[int, int] | None  # the revision and time of the event before them
    events: Sequence[NewEvent]


class Games:
    """Holds only committed events, so it may be behind the store. The store settles every race."""

    def __init__(
        self, store: EventStore, now: Callable[[], int], timing: clock.Timing, size: int
    ) -> None:
        self._store = store
        self._heads = Batches(store.heads)
        self.now = now
        self.timing = timing
        self._recent: LRUCache[str, LiveGame] = LRUCache(size)
        # Also those that fell out of the cache while a stream or a call still holds them.
        self.live: WeakValueDictionary[str, LiveGame] = WeakValueDictionary()
        self._loading = Locks()
        self.committed: Topic[Commit] = Topic()
        self.watched: Topic[LiveGame] = Topic()  # it has its first watcher, or has lost its last
        self.dropped: Topic[str] = Topic()  # a game that the store does not hold as memory did

    async def find(self, game_id: str) -> LiveGame | None:
        """The game, with every event that has been acknowledged anywhere."""
        game = self.live.get(game_id)
        if game is None or not (await self._is_current(game) or await self.catch_up(game)):
            return await self._load(game_id)
        game.checked_at = self.now()
        self._recent[game_id] = game
        return game

    async def get(self, game_id: str) -> LiveGame:
        game = await self.find(game_id)
        if game is None:
            raise game_not_found()
        return game

    async def is_stored(self, game_id: str) -> bool:
        """It is cheaper than `find` for an id that is probably new."""
        return await self._heads.get(game_id) is not None

    async def create(self, game_id: str, tables: Sequence[Table]) -> LiveGame:
        """Stores a game's first events. If the id is taken, it returns the game that has it."""
        try:
            await self._append(game_id, None, tables)
        except Conflict:
            return await self.get(game_id)
        return self._keep(game_id, tables[-1])

    async def change(self, game_id: str, command: Command) -> GameRevision:
        """Runs a command on the game's latest state, and returns once its events are committed."""
        game = self._recent.get(game_id) or await self.get(game_id)
        while (changed := await self._try_change(game, command)) is None:
            game = await self.get(game.id)
        return changed

    async def _try_change(self, game: LiveGame, command: Command) -> GameRevision | None:
        """None if the game is dropped from memory first."""
        async with game.lock:
            current = False  # a refusal counts only once memory has caught up with the store
            while not game.dropped:
                table = game.table
                change = Change(table, self.now())
                try:
                    began = thread_time()
                    command(change)
                    note_step(began)
                    if change.added:
                        await self._append(game.id, table, change.added, game)
                        shown = game.latest
                        return (
                            shown
                            if shown.table is change.table
                            else GameRevision(game.id, change.table)
                        )
                    if current:
                        return game.latest
                except Conflict:
                    metrics.CONFLICTS.inc()
                except Refusal:
                    if current:
                        raise
                current = await self.catch_up(game)
        return None

    async def _is_current(self, game: LiveGame) -> bool:
        table = game.table
        return await self._heads.get(game.id) == (table.revision, table.at) and not game.dropped

    async def catch_up(self, game: LiveGame) -> bool:
        """Reads what memory lacks. False if the game is dropped: it was pruned, or went back."""
        metrics.CATCH_UPS.inc()
        table = game.table
        stored = await self._store.read(game.id, after=table.revision - 1)
        if not stored or stored[0].at != table.at:
            if not game.dropped and (stored or not table.ended):
                log.warning("game went back", game=game.id, revision=table.revision)
            self._drop(game)
            return False
        async for later in fold(game.id, table, stored[1:]):
            game.advance(later)
        return not game.dropped

    def drop_all(self) -> None:
        for game in list(self.live.values()):
            self._drop(game)

    def _drop(self, game: LiveGame) -> None:
        if not game.dropped:
            game.drop()
            self._recent.pop(game.id, None)
            del self.live[game.id]
            self.dropped.publish(game.id)

    async def _load(self, game_id: str) -> LiveGame | None:
        if not _GAME_ID.fullmatch(game_id):
            return None
        # In turn, so that all who come back after a restart cost one fold between them.
        async with self._loading[game_id]:
            if game_id not in self.live:
                table = await last_table(self._store, game_id)
                if table is None:
                    return None
                if game_id not in self.live:  # it may have been created meanwhile
                    return self._keep(game_id, table)
        return await self.find(game_id)

    def _keep(self, game_id: str, table: Table) -> LiveGame:
        new = LiveGame(game_id, table, self.watched, self.now())
        game = self._recent[game_id] = self.live.setdefault(game_id, new)
        return game

    async def _append(
        self,
        game_id: str,
        after: Table | None,
        added: Sequence[Table],
        game: LiveGame | None = None,
    ) -> None:
        before, last = after.outline if after else None, added[-1]
        new = [_stored(x) async for x in paced(added)] if len(added) > 1 else [_stored(last)]
        due = reminders.first_due(last, self.timing)
        listing, reached = None, []
        if last.outline is not before:
            listing, reached = lists.listing(last), milestones.reached(before, added)
        follows = after.at if after else None
        # A caller who hangs up must not keep a committed event from the watchers and the clock.
        head = (after.revision, after.at) if after else None
        commit = Commit(game_id, last, due, before, head, new)
        publish = partial(self._publish, commit, added, game)
        first = added[0].revision
        await self._store.append(game_id, first, new, due, listing, reached, follows, publish)

    def _publish(self, commit: Commit, added: Sequence[Table], game: LiveGame | None) -> None:
        self.committed.publish(commit)
        if game is not None:
            for table in added:
                game.advance(table)
        outline = commit.table.outline
        if commit.before is None or commit.before.state != outline.state:
            state = outline.end_reason or outline.state
            metrics.GAMES.labels(state).inc()
            log.debug("game", game=commit.game_id, state=state)


def _stored(table: Table) -> NewEvent:
    return NewEvent(table.at, events.FORMAT, events.encode(table.event))
