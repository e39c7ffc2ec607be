"""Publishing the outbox into the feed, and reading the feed."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterable, Sequence

from sqlalchemy import ARRAY, BigInteger, Text, any_, bindparam, select, text

from citadels.eventstore.database import Database
from citadels.eventstore.errors import Unavailable
from citadels.eventstore.frequent import Frequent
from citadels.eventstore.hints.base import Hints
from citadels.eventstore.rows import Entry
from citadels.eventstore.schema import feed, feed_head, json_bytes

POLL_SECONDS = 1.0
PAGE = 200

_HINT, _SUBJECT = "feed:", "feed"
_PAUSE = 0.05  # between publications, so that a busy node's milestones share a commit
_PUBLISH = Frequent(text("SELECT last, more FROM publish_feed(500)"))
_END = select(feed_head.c.position)
READ = (
    select(feed.c.position, feed.c.game_id, feed.c.kind, feed.c.at_ms, json_bytes(feed.c.payload))
    .where(feed.c.position > bindparam("after", type_=BigInteger))
    .order_by(feed.c.position)
    .limit(bindparam("limit"))
)
_OF_GAMES = (
    select(*READ.selected_columns)
    .where(feed.c.game_id == any_(bindparam("game_ids", type_=ARRAY(Text))))
    .where(feed.c.kind == bindparam("kind"))
)

OnFault = Callable[[Exception], None]


class Feed:
    """Entries at positions 1, 2, 3 and so on, which become visible in that order."""

    def __init__(self, database: Database, hints: Hints | None = None) -> None:
        self._database = database
        self._hints = hints
        self.known_end = 0  # as this node last heard, which is not always right
        self._moved = asyncio.Event()
        self._queued = asyncio.Event()
        if hints is not None:
            hints.listen(self._hinted, self.wake, self._subscribed)

    async def read(self, after: int = 0, limit: int = PAGE) -> list[Entry]:
        """The entries past a position, in order."""
        rows = await self._database.execute(READ, {"after": after, "limit": limit})
        return [Entry(*row) for row in rows]

    async def entries_of(self, game_ids: Iterable[str], kind: str) -> list[Entry]:
        """These games' entries of one kind, in order."""
        rows = await self._database.execute(_OF_GAMES, {"game_ids": list(game_ids), "kind": kind})
        return sorted(Entry(*row) for row in rows)

    def followed(self) -> contextlib.AbstractContextManager[None]:
        """Within this, a hint tells of other nodes' entries. Otherwise it may take a second."""
        return self._hints.wanting(_SUBJECT) if self._hints else contextlib.nullcontext()

    def moved(self) -> asyncio.Event:
        """An event that is set when this node next learns that the feed's end has moved."""
        return self._moved

    async def end(self) -> int:
        """The last entry's position, or 0."""
        [(position,)] = await self._database.execute(_END)
        return int(position)

    async def publish(self) -> None:
        """Returns once all milestones that were committed before the call are in the feed."""
        while await self._publish_some():  # noqa: ASYNC110
            await asyncio.sleep(_PAUSE)

    def wake(self) -> None:
        """Makes `run` publish now."""
        self._queued.set()

    async def run(self, on_fault: OnFault) -> None:
        """Publishes this node's milestones at once, and every second those that others left."""

        async def turn() -> None:
            self._queued.clear()
            await self.publish()
            await asyncio.sleep(_PAUSE)
            await wait_or_poll(self._queued, POLL_SECONDS)

        await keep_going(turn, on_fault)

    async def _publish_some(self) -> bool:
        [(end, more)] = await self._database.execute(_PUBLISH)
        if self._hints is not None and end > self.known_end:
            self._hints.publish(_HINT, end, _SUBJECT)
        self._learn(end)
        return bool(more)

    def _hinted(self, key: str, end: int) -> None:
        if key == _HINT:
            self._learn(end)

    def _subscribed(self, subjects: Sequence[str]) -> None:
        if _SUBJECT in subjects:
            self.wake()

    def _learn(self, end: int) -> None:
        if end != self.known_end:
            self.known_end = end
            self._moved.set()
            self._moved = asyncio.Event()


async def wait_or_poll(event: asyncio.Event, seconds: float) -> None:
    """Waits for the event, but no longer than that, since hints can be lost."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


async def keep_going(turn: Callable[[], Awaitable[None]], on_fault: OnFault) -> None:
    """Repeats `turn` until cancelled. It waits out an outage, and reports any other failure."""
    while True:
        try:
            await turn()
        except Unavailable:
            await asyncio.sleep(POLL_SECONDS / 4)
        except Exception as error:
            on_fault(error)
            await asyncio.sleep(POLL_SECONDS * 5)
