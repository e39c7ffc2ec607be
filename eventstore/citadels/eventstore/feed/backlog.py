"""Games whose milestones were not given with their events, as by a node of release 1.0."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from sqlalchemy import Connection, bindparam, func, select, text, update

from citadels.eventstore.appends import encode_milestones
from citadels.eventstore.database import Database
from citadels.eventstore.errors import Unavailable
from citadels.eventstore.feed.log import POLL_SECONDS, Feed, OnFault, keep_going
from citadels.eventstore.frequent import Frequent
from citadels.eventstore.rows import Milestone
from citadels.eventstore.schema import games, milliseconds

_BATCH = 50
_CLAIM_MS = 30_000  # after which another node may take a game over
_RETRY_MS = 3_600_000  # for a game whose milestones could not be found
_NOW = milliseconds(func.now())
_WAITING = Frequent(
    select(games.c.game_id)
    .where(games.c.enter_ms <= _NOW)
    .order_by(games.c.enter_ms)
    .limit(bindparam("limit"))
)
_QUEUE = text("SELECT queue_milestones(:game_id, :revision, CAST(:milestones AS jsonb))")


class Backlog:
    """Enters such games in the feed. `milestones_of` gives all of a game's so far, in order."""

    def __init__(
        self,
        database: Database,
        feed: Feed,
        milestones_of: Callable[[str], Awaitable[Sequence[Milestone]]],
    ) -> None:
        self._database = database
        self._feed = feed
        self._milestones_of = milestones_of

    async def size(self) -> int:
        """How many games wait. Its cost grows with that number."""
        waiting = select(func.count()).where(games.c.enter_ms.is_not(None))
        [(count,)] = await self._database.execute(waiting)
        return int(count)

    async def enter_batch(self, on_fault: OnFault) -> bool:
        """Enters a few games, those that changed lately first. False if none was ready."""
        waiting = await self._database.execute(_WAITING, {"limit": _BATCH})
        for (game_id,) in waiting:
            await self._enter(game_id, on_fault)
        return bool(waiting)

    async def drain(self, on_fault: OnFault) -> None:
        """Returns once every game has entered, here or on a node, except those that fail."""
        claimed = select(games.c.game_id).where(games.c.enter_ms <= _NOW + _CLAIM_MS).limit(1)
        while await self._database.execute(claimed):
            if not await self.enter_batch(on_fault):
                await asyncio.sleep(POLL_SECONDS / 10)

    async def run(self, on_fault: OnFault) -> None:
        """Enters games until cancelled, and rests between batches for as long as each took."""

        async def turn() -> None:
            began = time.monotonic()
            busy = await self.enter_batch(on_fault)
            await asyncio.sleep(time.monotonic() - began if busy else POLL_SECONDS)

        await keep_going(turn, on_fault)

    async def _enter(self, game_id: str, on_fault: OnFault) -> None:
        game = update(games).where(games.c.game_id == game_id)
        claim = game.where(games.c.enter_ms <= _NOW).values(enter_ms=_NOW + _CLAIM_MS)
        rows = await self._database.execute(claim.returning(games.c.enter_ms))
        if not rows:
            return
        # An append that may make a milestone overwrites the claim, and the game waits again.
        claimed = game.where(games.c.enter_ms == rows[0].enter_ms)

        def queue(milestones: bytes, connection: Connection) -> None:
            revision = connection.scalar(claimed.values(enter_ms=None).returning(games.c.revision))
            if revision is not None:
                values = {"game_id": game_id, "revision": revision}
                connection.execute(_QUEUE, values | {"milestones": milestones.decode()})

        try:
            milestones = encode_milestones(await self._milestones_of(game_id))
            await self._database.transact(partial(queue, milestones))
        except Unavailable:
            raise
        except Exception as error:  # one bad game must not hold up the others
            on_fault(error)
            await self._database.execute(claimed.values(enter_ms=_NOW + _RETRY_MS))
        self._feed.wake()
