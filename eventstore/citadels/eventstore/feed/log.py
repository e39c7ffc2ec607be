"""Publishing the outbox into the feed, and reading the feed."""

import asyncio
import contextlib
from collections.abc import Iterable

from sqlalchemy import ARRAY, BigInteger, Text, any_, bindparam, select, text

from citadels.eventstore.database import Database
from citadels.eventstore.frequent import Frequent
from citadels.eventstore.hints.base import Hints
from citadels.eventstore.rows import Entry
from citadels.eventstore.schema import feed, feed_head, json_bytes

PAGE = 200

_HINT, _SUBJECT = "feed:feed", "feed"
_PAUSE = 0.05  # while there is more, or another node is publishing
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


class Feed:
    """Entries at positions 1, 2, 3 and so on, which become visible in that order."""

    def __init__(self, database: Database, hints: Hints | None = None) -> None:
        self._database = database
        self._hints = hints
        self.known_end = 0  # as this node last heard, which is not always right
        self.queued = asyncio.Event()  # set when this node has put milestones in the outbox
        self._listeners: list[asyncio.Event] = []

    async def read(self, after: int = 0, limit: int = PAGE) -> list[Entry]:
        """The entries past a position, in order."""
        rows = await self._database.execute(READ, {"after": after, "limit": limit})
        return [Entry(*row) for row in rows]

    async def entries_of(self, game_ids: Iterable[str], kind: str) -> list[Entry]:
        """These games' entries of one kind, in order."""
        rows = await self._database.execute(_OF_GAMES, {"game_ids": list(game_ids), "kind": kind})
        return sorted(Entry(*row) for row in rows)

    def followed(self) -> contextlib.AbstractContextManager[None]:
        """Asks for hints of other nodes' entries. Without them, news may take a second."""
        return self._hints.wanting(_SUBJECT) if self._hints else contextlib.nullcontext()

    def when_moved(self) -> asyncio.Event:
        """A new event, which is set whenever this node learns that the feed's end has moved."""
        self._listeners.append(asyncio.Event())
        return self._listeners[-1]

    async def end(self) -> int:
        """The last entry's position, or 0."""
        [(position,)] = await self._database.execute(_END)
        return int(position)

    async def publish(self) -> None:
        """Returns once all milestones that were committed before the call are in the feed."""
        while await self._publish_some():  # noqa: ASYNC110
            await asyncio.sleep(_PAUSE)

    async def _publish_some(self) -> bool:
        [(end, more)] = await self._database.execute(_PUBLISH)
        if self._hints is not None and end > self.known_end:
            self._hints.publish(_HINT, end, _SUBJECT)
        self.learn(end)
        return bool(more)

    def learn(self, end: int) -> None:
        if end != self.known_end:
            self.known_end = end
            for listener in self._listeners:
                listener.set()
