"""Many games' appends in one transaction, since a commit costs far more than a row."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from citadels.eventstore.appends import APPEND
from citadels.eventstore.batching import Batcher
from citadels.eventstore.citus import BY_WORKER
from citadels.eventstore.database import Database, Lane
from citadels.eventstore.errors import Conflict, Rejected
from citadels.eventstore.frequent import Frequent

_MOST_APPENDS = 128
_MOST_WRITERS = Lane.APPENDS.value
_MOST_BYTES = 1 << 20
_APPEND = Frequent(APPEND)


@dataclass(slots=True)
class Append:
    """Events on their way to revisions `first` to `last` of a game."""

    game_id: str
    first: int
    last: int
    encoded: bytes
    outcome: asyncio.Future[None]
    has_milestones: bool = False
    then: Callable[[], None] | None = None

    def settle(self, error: Exception | None) -> None:
        if self.outcome.done():
            return
        if error is None:
            self.outcome.set_result(None)
        else:
            self.outcome.set_exception(error)


class GroupCommit:
    """Writes whatever was submitted during the last write. A full batch need not wait its turn."""

    def __init__(
        self, database: Database, lane: Lane, committed: Callable[[Sequence[Append], float], None]
    ) -> None:
        self._database = database
        self._lane = lane
        self._committed = committed
        self.submit = Batcher(self._write_all, Append.settle, _MOST_APPENDS, _MOST_WRITERS).submit

    async def _write_all(self, appends: list[Append]) -> None:
        for batch in _by_size(appends):
            # Every node locks games in the same order, so two batches cannot deadlock.
            batch.sort(key=attrgetter("game_id", "first"))
            if len(batch) > 1 and self._database.distributed:
                await self._write_by_worker(batch)
            else:
                await self._write(batch)

    async def _write_by_worker(self, batch: list[Append]) -> None:
        """A transaction across Citus's workers would need a round trip for every row."""
        game_ids = [append.game_id for append in batch]
        try:
            workers = await self._database.execute(
                BY_WORKER, {"game_ids": game_ids}, lane=self._lane
            )
        except Rejected:
            return await self._write(batch)
        parts = [[batch[place] for place in places] for (places,) in workers]
        errors = await asyncio.gather(*map(self._write, parts), return_exceptions=True)
        for part, error in zip(parts, errors, strict=True):
            if isinstance(error, Exception):
                for append in part:
                    append.settle(error)
        return None

    async def _write(self, batch: list[Append]) -> None:
        document = b"[%b]" % b",".join([append.encoded for append in batch])
        values = {"first_game": batch[0].game_id, "batch": document.decode()}
        started = time.monotonic()
        try:
            [(losers,)] = await self._database.execute(_APPEND, values, lane=self._lane)
        except Rejected as error:
            if len(batch) == 1:
                batch[0].settle(error)
            else:  # Nothing was stored. Halving finds the bad row.
                await self._write(batch[: len(batch) // 2])
                await self._write(batch[len(batch) // 2 :])
            return
        winners = batch.copy()
        for place in reversed(losers):
            loser = winners.pop(place)
            loser.settle(Conflict(f"Revision {loser.first} is not next in game {loser.game_id}."))
        self._committed(winners, time.monotonic() - started)
        for winner in winners:
            winner.settle(None)


def _by_size(appends: list[Append]) -> list[list[Append]]:
    batches: list[list[Append]] = []
    size = _MOST_BYTES
    for append in appends:
        if size >= _MOST_BYTES:
            batches.append([])
            size = 0
        batches[-1].append(append)
        size += len(append.encoded)
    return batches
