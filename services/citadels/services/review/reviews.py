"""A game's review, which one of its readers works out for all of them, on any node."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial

from msgspec import json

from citadels.engine.text import Sentence
from citadels.eventstore import Database
from citadels.services.games.access import require_ended
from citadels.services.games.errors import game_not_found
from citadels.services.games.stored_games import StoredGames, require_short
from citadels.services.games.streams import Streams
from citadels.services.players.caller import Caller
from citadels.services.review import jobs
from citadels.services.review.jobs import Moment
from citadels.services.review.rows import ReviewRow
from citadels.services.review.version import reviewer_version
from citadels.services.runtime.background import Background
from citadels.services.runtime.limits import REVIEWS
from citadels.services.runtime.pool import JobFailed, ProcessPool
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table

_BEAT_SECONDS = 1  # between a waiting stream's messages, its reads and its renewals

_decode = json.Decoder(Moment).decode


class Reviews:
    """Work goes on only while somebody waits for it, and each part is stored as it is done."""

    def __init__(
        self,
        database: Database,
        pool: ProcessPool,
        stored_games: StoredGames,
        streams: Streams,
        background: Background,
        now: Callable[[], int],
    ) -> None:
        self._database = database
        self._pool = pool
        self._stored_games = stored_games
        self._streams = streams
        self._background = background
        self._now = now

    async def follow(
        self, game_id: str, table: Table, caller: Caller
    ) -> AsyncGenerator[list[Moment], None]:
        """Yields the moments in order, in batches. While it waits, it yields empty ones."""
        require_ended(table, Sentence("review_before_end"))
        if table.state is None:
            raise Refusal("GAME_NOT_STARTED", "nothing_to_review")
        require_short(table)
        row = ReviewRow(self._database, game_id, reviewer_version(), secrets.token_hex(8))
        if await row.read(table.revision) is None:
            caller.spend(REVIEWS)
            await row.add()
        async with aclosing(self._parts(row, game_id, table, caller)) as parts:
            async for part in parts:
                await self._streams.confirm(caller)
                moments = [*map(_decode, part)]
                yield moments
                if moments and moments[-1].revision == table.prompt_revision:
                    return

    async def _parts(
        self, row: ReviewRow, game_id: str, table: Table, caller: Caller
    ) -> AsyncGenerator[list[str], None]:
        """Goes on until it is closed: reads what is stored, and works when nobody else does."""
        done = 0
        while True:
            if (stored := await row.read(done)) is None:  # pruned, or lost in a restore
                await self._streams.confirm(caller)
                raise game_not_found()
            done += len(stored.moments)
            yield stored.moments
            if stored.is_given_up(self._now()):
                raise Refusal("INTERNAL", "review_failed")
            if not await row.take(stored, done, self._now()):
                await asyncio.sleep(_BEAT_SECONDS)
                continue
            async with aclosing(self._work(row, game_id, table, done, caller)) as parts:
                async for part in parts:
                    done += len(part)
                    yield part

    async def _work(
        self, row: ReviewRow, game_id: str, table: Table, done: int, caller: Caller
    ) -> AsyncGenerator[list[str], None]:
        """Works the review out. It ends if a job fails, or if another reader has taken over."""
        party, job = caller.party, None
        try:
            stored = await self._stored_games.up_to(game_id, table)
            while True:
                work = partial(jobs.review_part, stored, done, jobs.PART_SECONDS)
                job = asyncio.create_task(self._pool.run(party, work))
                while not (await asyncio.wait([job], timeout=_BEAT_SECONDS))[0]:
                    await row.renew(self._now())
                    yield []
                part = job.result()
                if not await row.extend(done, part, self._now()):
                    return
                done += len(part)
                yield part
        except JobFailed:
            await row.release(self._now(), failed=True)
        except BaseException:
            if job is not None:
                job.cancel()
            self._background.start(row.release(self._now(), failed=False))
            raise
