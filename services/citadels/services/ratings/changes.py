"""How each rated game moved its seats' ratings."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress

from sqlalchemy import select

from citadels.eventstore import Batches, Database, EventStore, Projector
from citadels.services.ratings.projection import RATINGS
from citadels.services.ratings.schema import changes
from citadels.services.runtime.parts import Now
from citadels.tables.table import Outline

Changes = Sequence[tuple[float, float]]  # each seat's rating before, and its change. Empty if void

KEPT_SECONDS = 2  # for how long a message with changes may be sent again, as a void can alter them
_WAIT = 3000  # ms after a game's end, within which a caller waits for the game to be rated


def moves_ratings(outline: Outline) -> bool:
    return outline.rated and outline.result is not None


class RatingChanges:
    def __init__(self, database: Database, store: EventStore, now: Now) -> None:
        self._database = database
        self._feed = store.feed
        self._now = now
        self._projector = Projector(database, store.feed, RATINGS)
        self._reads = Batches(self._read)
        self._catching_up = Batches(self._catch_up)

    async def of(self, outlines: Mapping[str, Outline]) -> dict[str, Changes]:
        """Those of the rated games among these. It rates a game that has only just ended."""
        ends = {one: o.ended_at or 0 for one, o in outlines.items() if moves_ratings(o)}
        found = await self._stored(list(ends))
        missing = [game_id for game_id in ends if game_id not in found]
        if missing and (wait := max(map(ends.__getitem__, missing)) + _WAIT - self._now()) > 0:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._catching_up.get(None), wait / 1000)
            found |= await self._stored(missing)
        return found

    async def _stored(self, game_ids: list[str]) -> dict[str, Changes]:
        rows = zip(game_ids, await self._reads.get_all(game_ids), strict=True)
        return {game_id: seats for game_id, seats in rows if seats is not None}

    async def _read(self, game_ids: list[str]) -> dict[str, Changes]:
        rows = await self._database.execute(select(changes).where(changes.c.game_id.in_(game_ids)))
        return {game_id: [*map(tuple, seats)] for game_id, seats in rows}

    async def _catch_up(self, keys: list[None]) -> dict[None, None]:
        await self._feed.publish()
        await self._projector.catch_up()
        return {}
