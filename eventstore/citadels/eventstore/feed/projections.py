"""Tables that are derived from the feed, each with a checkpoint that commits with its rows."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection, func, select, update
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore.database import Database
from citadels.eventstore.feed.log import PAGE, READ, Feed
from citadels.eventstore.frequent import Frequent
from citadels.eventstore.rows import Entry
from citadels.eventstore.schema import checkpoints, feed_head

_YIELD_SECONDS = 0.25  # to another node that holds the checkpoint


@dataclass(frozen=True)
class Projection:
    """What is made of the feed's entries.

    `apply` writes rows in the transaction that moves the checkpoint, so it counts each entry
    exactly once. `reset` deletes all that it wrote.
    """

    name: str
    apply: Callable[[Connection, Sequence[Entry]], None]
    reset: Callable[[Connection], None] = lambda connection: None


class Projector:
    """Keeps a projection up with the feed. Every node may run one: they take turns."""

    def __init__(self, database: Database, feed: Feed, projection: Projection) -> None:
        self.projection = projection
        self._database = database
        self._feed = feed
        own = checkpoints.c.name == projection.name
        self._create = insert(checkpoints).values(name=projection.name).on_conflict_do_nothing()
        self._checkpoint = select(checkpoints.c.position).where(own)
        self._move = update(checkpoints).where(own)
        position = func.coalesce(self._checkpoint.scalar_subquery(), 0)
        self._progress = Frequent(select(position, feed_head.c.position))

    async def lag(self) -> int:
        """How many of the feed's entries are not applied yet."""
        [(position, end)] = await self._database.execute(self._progress)
        return int(end - position)

    async def catch_up(self) -> None:
        """Returns once all that was in the feed at the call is applied, here or by another node."""
        [(position, goal)] = await self._database.execute(self._progress)
        while position < goal and (entries := await self._feed.read(position)):
            if not await self._database.transact(partial(self._advance, position, entries)):
                await asyncio.sleep(_YIELD_SECONDS)
            [(position, _)] = await self._database.execute(self._progress)

    async def rebuild(self) -> int:
        """Resets the rows and applies the same entries again, and says how many.

        It is one transaction, so readers see the old rows until the new ones are whole.
        """
        return await self._database.transact(self._rebuild, patient=True)

    def _advance(self, position: int, entries: list[Entry], connection: Connection) -> bool:
        if position == 0:
            connection.execute(self._create)
        if connection.scalar(self._checkpoint.with_for_update(skip_locked=True)) != position:
            return False
        if _read(connection, position, len(entries)) != entries:  # the database went back
            return False
        self.projection.apply(connection, entries)
        connection.execute(self._move.values(position=entries[-1].position))
        return True

    def _rebuild(self, connection: Connection) -> int:
        connection.execute(self._create)
        goal: int = connection.execute(self._checkpoint.with_for_update()).scalar_one()
        self.projection.reset(connection)
        for position in range(0, goal, PAGE):
            self.projection.apply(
                connection, _read(connection, position, min(PAGE, goal - position))
            )
        return goal


def _read(connection: Connection, after: int, limit: int) -> list[Entry]:
    return [Entry(*row) for row in connection.execute(READ, {"after": after, "limit": limit})]
