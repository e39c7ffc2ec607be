"""The feed as anyone may read it: the milestones of public games."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

from citadels.eventstore import Entry, EventStore
from citadels.services.games import lists
from citadels.services.games.live import Notice, Watcher
from citadels.services.games.milestones import GameMilestone
from citadels.services.games.streams import Streams
from citadels.services.players.caller import Caller
from citadels.services.runtime.broadcast import Broadcast
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.services.runtime.pacing import long_read, next_slice
from citadels.tables.refusal import Refusal

_PAGE = 32  # what a reader that is catching up holds, should it stop reading


class Cursor(NamedTuple):
    """The last entry that a reader has. It need not give the game or the time."""

    position: int
    game_id: str = ""
    at: int = 0

    def fits(self, entry: Entry | None) -> bool:
        if entry is None or not lists.is_public(GameMilestone.of(entry).outline):
            return not (self.game_id or self.at)
        return self.game_id in ("", entry.game_id) and self.at in (0, entry.at)


class FeedItem:
    """An entry, which is decoded once for all its readers."""

    def __init__(self, before: Entry | None, entry: Entry) -> None:
        self.before = before  # after a restore, it differs from what a reader last had
        self.entry = entry

    @cached_property
    def milestone(self) -> GameMilestone:
        return GameMilestone.of(self.entry)


class PublicFeed:
    def __init__(self, store: EventStore, streams: Streams, heartbeat: DatabaseHeartbeat) -> None:
        self._feed = store.feed
        self._streams = streams
        self._news: Broadcast[FeedItem, Watcher] = Broadcast()
        heartbeat.went_back.subscribe(lambda _: self._news.restart(0))

    async def read_news(self) -> None:
        """Reads the new entries once for all readers."""
        end, news = self._feed.known_end, self._news
        if news.readers and news.end < end:
            after = max(news.end, end - _PAGE)
            for item in await self._read(after) or ():
                news.add(item.entry.position, item)
        elif news.end != end:
            news.restart(end)

    async def follow(
        self, caller: Caller, cursor: Cursor | None, *, live: bool
    ) -> AsyncGenerator[FeedItem | int, None]:
        """Yields the entries past the cursor, or past the feed's end if there is no cursor.

        Whenever a heartbeat is due, it yields the position that it has reached instead.
        """
        with self._streams.open(caller) as watcher, self._reading(watcher):
            if not live:
                await self._feed.publish()  # so that it has every game that the caller saw end
            end = await self._feed.end()
            cursor = cursor or Cursor(end)
            after = watcher.position = cursor.position
            if not 0 <= after <= end:
                raise Refusal("UNKNOWN_FEED_POSITION", "unknown_position", position=after, end=end)
            had = (await self._feed.read(after - 1, 1))[0] if after else None
            if not cursor.fits(had):
                raise _rewritten(after)
            watcher.notify(Notice.QUIET)  # tells the reader when it has caught up
            page: list[FeedItem] = []
            while live or watcher.position < end:
                await self._streams.confirm(caller)
                if watcher.position >= end and watcher.notices:
                    watcher.notices.clear()
                    yield watcher.position
                elif item := await self._next(watcher.position, end, page):
                    if item.before != had:
                        raise _rewritten(watcher.position)
                    had, watcher.position = item.entry, item.entry.position
                    if lists.is_public(item.milestone.outline):
                        watcher.quiet_ticks = 0
                        yield item
                else:
                    await watcher.wait()

    @contextmanager
    def _reading(self, watcher: Watcher) -> Iterator[None]:
        self._news.readers.add(watcher)
        try:
            with self._feed.followed():
                yield
        finally:
            self._news.leave(watcher)

    async def _next(self, after: int, end: int, page: list[FeedItem]) -> FeedItem | None:
        """The entry past a position, if there is one. A reader that is behind has its own page."""
        if not page:
            if (item := self._news.after(after)) or after >= max(end, self._news.end):
                return item
            if (items := await long_read(partial(self._read, after))) is None:
                raise _rewritten(after)
            page += items
        await next_slice()
        return page.pop(0) if page else self._news.after(after)

    async def _read(self, after: int) -> list[FeedItem] | None:
        """A page past a position. None if the feed no longer reaches that position."""
        if not after:
            entries = await self._feed.read(0, _PAGE)
            return [FeedItem(*pair) for pair in zip([None, *entries], entries, strict=False)]
        entries = await self._feed.read(after - 1, _PAGE + 1)
        return [FeedItem(*pair) for pair in pairwise(entries)] if entries else None


def _rewritten(position: int) -> Refusal:
    return Refusal("UNKNOWN_FEED_POSITION", "feed_rewritten", position=position)
