"""The feed as anyone may read it: the milestones of public games."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn

from citadels.eventstore import Feed
from citadels.services.games import lists
from citadels.services.games.live import Notice, Watcher
from citadels.services.games.milestones import Milestone
from citadels.services.games.streams import Streams
from citadels.services.players.caller import Caller
from citadels.services.runtime.pacing import paced
from citadels.tables.refusal import Refusal

_PAGE = 200


class Cursor(NamedTuple):
    """The last entry that a reader has. It need not give the game or the time."""

    position: int
    game_id: str = ""
    at: int = 0

    def fits(self, entry: Milestone | None) -> bool:
        if entry is None or not lists.is_public(entry.outline):
            return not (self.game_id or self.at)
        return self.game_id in ("", entry.game_id) and self.at in (0, entry.at)


class _Page(NamedTuple):
    last_had: Milestone | None  # the entry before the page, which differs after a restore
    entries: list[Milestone]
    outdated: asyncio.Event  # set once there may be more


class PublicFeed:
    """Readers at the same position share one query, so those at the end cost one between them."""

    def __init__(self, feed: Feed, streams: Streams) -> None:
        self._feed = feed
        self._streams = streams
        self._watchers: set[Watcher] = set()
        self._reading: dict[int, asyncio.Task[_Page]] = {}

    async def wake_readers(self) -> NoReturn:
        while True:
            await self._feed.moved().wait()
            for watcher in self._watchers:
                watcher.wake()

    async def follow(
        self, caller: Caller, cursor: Cursor | None, *, live: bool
    ) -> AsyncGenerator[list[Milestone] | int, None]:
        """Yields the entries past the cursor, or past the feed's end if there is no cursor.

        Whenever a heartbeat is due, it yields the position that it has reached instead.
        """
        with self._streams.open(caller) as watcher, self._waking(watcher):
            if not live:
                await self._feed.publish()  # so that it has every game that the caller saw end
            end = await self._feed.end()
            cursor = cursor or Cursor(end)
            after = cursor.position
            if not 0 <= after <= end:
                raise Refusal("UNKNOWN_FEED_POSITION", "unknown_position", position=after, end=end)
            page = await self._page(after)
            if not cursor.fits(had := page.last_had):
                raise _rewritten(after)
            caught_up = False
            while True:
                await self._streams.confirm(caller)
                if page.entries:
                    had, after = page.entries[-1], page.entries[-1].position
                if shown := [one for one in page.entries if lists.is_public(one.outline)]:
                    watcher.quiet_ticks = 0
                    yield shown
                if after >= end and not caught_up:
                    if not live:
                        return
                    caught_up = True
                    watcher.notify(Notice.QUIET)
                async for _ in self._pauses(caller, watcher, page, behind=after < end):
                    yield after
                page = await self._page(after)
                if page.last_had != had:
                    raise _rewritten(after)

    @contextmanager
    def _waking(self, watcher: Watcher) -> Iterator[None]:
        self._watchers.add(watcher)
        try:
            with self._feed.followed():
                yield
        finally:
            self._watchers.discard(watcher)

    async def _pauses(
        self, caller: Caller, watcher: Watcher, page: _Page, *, behind: bool
    ) -> AsyncIterator[None]:
        """Yields whenever a heartbeat is due, until there may be entries past the page."""
        while True:
            await self._streams.confirm(caller)
            if watcher.notices:
                watcher.notices.clear()
                yield
            elif behind or len(page.entries) == _PAGE or page.outdated.is_set():
                return
            else:
                await watcher.wait()

    async def _page(self, after: int) -> _Page:
        def finished(task: asyncio.Task[_Page]) -> None:
            del self._reading[after]
            if not task.cancelled():
                task.exception()  # or asyncio logs it when every reader has gone

        if after not in self._reading:
            self._reading[after] = asyncio.create_task(self._read(after))
            self._reading[after].add_done_callback(finished)
        task = self._reading[after]
        await asyncio.wait([task])
        return task.result()

    async def _read(self, after: int) -> _Page:
        outdated = self._feed.moved()
        rows = await self._feed.read(max(after - 1, 0), _PAGE + bool(after))
        entries = [Milestone.of(row) async for row in paced(rows)]
        return _Page(entries.pop(0) if after and entries else None, entries, outdated)


def _rewritten(position: int) -> Refusal:
    return Refusal("UNKNOWN_FEED_POSITION", "feed_rewritten", position=position)
