"""A game's review, which a job works out part by part for as long as somebody reads it."""

import asyncio
from collections.abc import AsyncGenerator
from functools import partial
from time import monotonic
from zlib import crc32

from msgspec import json

from citadels.engine.text import Sentence
from citadels.eventstore import Database
from citadels.services.games.access import require_ended
from citadels.services.games.errors import game_not_found
from citadels.services.games.registry import Games
from citadels.services.games.stored_games import StoredGames, require_short
from citadels.services.games.streams import Streams
from citadels.services.players.caller import Caller
from citadels.services.review import thinking
from citadels.services.review.moments import StoredMoment
from citadels.services.review.rows import ReviewRow
from citadels.services.review.version import reviewer_version
from citadels.services.runtime.fairness import Party
from citadels.services.runtime.jobs import JobKind, Jobs
from citadels.services.runtime.limits import REVIEWS
from citadels.services.runtime.pool import JobFailed, ProcessPool
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table

# A job's key is the game. Its payload is one of `_QUEUES`, by which readers' addresses take turns
# at the pool without being stored.
REVIEW = JobKind("review", int, attempts=3)
_QUEUES = 1024

_READ_SECONDS = 0.5  # between a waiting stream's reads, and its messages
_STINT_SECONDS = 4  # how long a job works before a reader must have asked again

_decode = json.Decoder(StoredMoment).decode


class Reviews:
    def __init__(
        self,
        database: Database,
        pool: ProcessPool,
        jobs: Jobs,
        games: Games,
        stored_games: StoredGames,
        streams: Streams,
    ) -> None:
        self._database = database
        self._pool = pool
        self._jobs = jobs
        self._games = games
        self._stored_games = stored_games
        self._streams = streams

    async def follow(
        self, game_id: str, table: Table, caller: Caller
    ) -> AsyncGenerator[list[StoredMoment], None]:
        """Yields the moments in order, in batches. While it waits, it yields empty ones."""
        require_ended(table, Sentence("review_before_end"))
        if table.state is None:
            raise Refusal("GAME_NOT_STARTED", "nothing_to_review")
        require_short(table)
        row = await self._row(game_id)
        if await row.read(table.revision) is None:
            caller.spend(REVIEWS)
            await row.add()
        done, ask_again = 0, monotonic()
        while True:
            progress = await row.read(done)
            await self._streams.confirm(caller)
            if progress is None:  # pruned, or lost in a restore
                raise game_not_found()
            done += len(progress.moments)
            moments = [*map(_decode, progress.moments)]
            yield moments
            if _reach_the_end(progress.moments, table):
                return
            if progress.resting:
                raise Refusal("INTERNAL", "review_failed")
            if monotonic() >= ask_again:
                await self._jobs.enter(REVIEW, game_id, crc32(caller.address.encode()) % _QUEUES)
                ask_again = monotonic() + _STINT_SECONDS / 2
            await asyncio.sleep(_READ_SECONDS)

    async def work(self, game_id: str, queue: int) -> None:
        """The job: adds parts for one stint."""
        row, game = await self._row(game_id), await self._games.find(game_id)
        if game is None or (progress := await row.read()) is None or progress.resting:
            return
        stored = await self._stored_games.up_to(game_id, game.table)
        part, done = progress.moments, len(progress.moments)
        party, until = Party(f"review {queue}"), monotonic() + _STINT_SECONDS
        while not _reach_the_end(part, game.table):
            work = partial(thinking.review_part, stored, done, thinking.PART_SECONDS)
            try:
                part = await self._pool.run(party, work)
            except JobFailed:
                await row.fail()
                return
            if not await row.extend(done, part) or monotonic() > until:
                return
            done += len(part)

    async def _row(self, game_id: str) -> ReviewRow:
        # The first call parses the reviewer's sources, which would hold up the event loop.
        return ReviewRow(self._database, game_id, await asyncio.to_thread(reviewer_version))


def _reach_the_end(moments: list[str], table: Table) -> bool:
    return bool(moments) and _decode(moments[-1]).revision == table.revision
