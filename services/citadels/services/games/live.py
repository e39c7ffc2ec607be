"""A game in memory, and those who are watching it on this node."""

import asyncio
from collections import deque

from citadels.services.presenting.updates import Moment
from citadels.tables.table import Table

BACKLOG = 64  # a stream that falls further behind reads from the store


class Watcher:
    """One stream's place to wait."""

    __slots__ = ("_waiter", "backlog", "quiet_ticks")

    def __init__(self) -> None:
        self.backlog: deque[Moment] = deque(maxlen=BACKLOG)
        self.quiet_ticks = 0
        self._waiter: asyncio.Future[None] | None = None

    def wait(self) -> asyncio.Future[None]:
        self._waiter = asyncio.get_running_loop().create_future()
        return self._waiter

    def wake(self) -> None:
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)


class LiveGame:
    """Only committed events get here, so whatever it shows is stored."""

    __slots__ = ("__weakref__", "id", "latest", "lock", "watchers")

    def __init__(self, game_id: str, table: Table) -> None:
        self.id = game_id
        self.latest = Moment(game_id, table)
        self.lock = asyncio.Lock()
        self.watchers: set[Watcher] = set()

    @property
    def table(self) -> Table:
        return self.latest.table

    def advance(self, table: Table) -> None:
        """Takes the next event, unless another task has brought it already."""
        if table.revision == self.table.revision + 1:
            self.latest = moment = Moment(self.id, table, self.latest)
            for watcher in self.watchers:
                watcher.backlog.append(moment)
                watcher.wake()
