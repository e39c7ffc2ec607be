"""A game in memory, and those who are watching it on this node."""

import asyncio
from enum import Enum, auto

from citadels.services.runtime.broadcast import Broadcast, wake_in_turns
from citadels.services.runtime.topics import Topic
from citadels.tables.table import Table


class Lineage:
    """Shared by revisions that follow one another, so that a reader can reuse work among them."""

    __slots__ = ("__weakref__",)


class GameRevision:
    """A game after one of its events. All the streams that show it share this one object."""

    __slots__ = ("__weakref__", "game_id", "lineage", "table")

    def __init__(self, game_id: str, table: Table, before: "GameRevision | None" = None) -> None:
        self.game_id = game_id
        self.table = table
        self.lineage: Lineage = before.lineage if before else Lineage()


class Notice(Enum):
    """A reason to send a watcher something that is not a revision."""

    QUIET = auto()  # nothing has been sent for a while
    RENAMED = auto()  # one of the game's players has a new name, or was erased
    CHAT = auto()  # the game's messages may have changed


class Watcher:
    """How far one stream has got, and its place to wait for more."""

    __slots__ = ("_loop", "_waiter", "doubted", "notices", "position", "quiet_ticks")

    def __init__(self) -> None:
        self.position = 0  # the last revision, or entry of the feed, that its client has
        self.notices: list[Notice] = []
        self.quiet_ticks = 0
        self.doubted = True  # the stream must check again that it may go on
        self._loop = asyncio.get_running_loop()
        self._waiter: asyncio.Future[None] | None = None

    def wait(self) -> asyncio.Future[None]:
        self._waiter = waiter = self._loop.create_future()
        return waiter

    def wake(self) -> None:
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)

    def doubt(self) -> None:
        self.doubted = True
        self.wake()

    def notify(self, notice: Notice) -> None:
        if notice not in self.notices:
            self.notices.append(notice)
            self.wake()


class LiveGame:
    """Only committed events get here, so whatever it shows is stored."""

    __slots__ = (
        "__weakref__",
        "_watched",
        "checked_at",
        "dropped",
        "id",
        "latest",
        "lock",
        "revisions",
        "watchers",
    )

    def __init__(self, game_id: str, table: Table, watched: Topic["LiveGame"], now: int) -> None:
        self._watched = watched  # is told when the first watcher has come, or the last has gone
        self.id = game_id
        self.checked_at = now  # when it was last loaded, or compared with the store for a call
        self.latest = GameRevision(game_id, table)
        self.lock = asyncio.Lock()
        self.revisions: Broadcast[GameRevision, Watcher] = Broadcast()
        self.revisions.add(table.revision, self.latest)
        self.watchers = self.revisions.readers
        self.dropped = False  # the store no longer has this history

    @property
    def table(self) -> Table:
        return self.latest.table

    def add_watcher(self, watcher: Watcher) -> None:
        self.watchers.add(watcher)
        if len(self.watchers) == 1:
            self._watched.publish(self)

    def remove_watcher(self, watcher: Watcher) -> None:
        self.revisions.leave(watcher)
        if not self.watchers:
            self._watched.publish(self)

    def advance(self, table: Table) -> None:
        """Takes the next event, unless another task has brought it already."""
        if table.revision == self.table.revision + 1 and not self.dropped:
            self.latest = GameRevision(self.id, table, self.latest)
            self.revisions.add(table.revision, self.latest)

    def drop(self) -> None:
        self.dropped = True
        for watcher in self.watchers:
            watcher.doubt()

    def notify(self, notice: Notice) -> None:
        for watcher in self.watchers:
            if notice not in watcher.notices:
                watcher.notices.append(notice)
        wake_in_turns(list(self.watchers))
