"""One review's row: its moments so far, and the failures since the last of them."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, and_, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Database
from citadels.services.review.schema import reviews

ATTEMPTS = 3  # in a row with no progress
_REST = timedelta(hours=1)  # after the last attempt


class ReviewProgress(NamedTuple):
    moments: list[str]  # those that the reader lacked
    resting: bool


class ReviewRow:
    def __init__(self, database: Database, game_id: str, version: str) -> None:
        self._database = database
        self._game_id, self._version = game_id, version
        self._ours = and_(reviews.c.game_id == game_id, reviews.c.version == version)

    async def read(self, done: int = 0) -> ReviewProgress | None:
        resting = and_(reviews.c.failures >= ATTEMPTS, reviews.c.failed_at > func.now() - _REST)
        lacking = reviews.c.moments[done + 1 : func.cardinality(reviews.c.moments)]
        rows = await self._database.execute(select(lacking, resting).where(self._ours))
        return ReviewProgress(*rows[0]) if rows else None

    async def add(self) -> None:
        """Also deletes what other reviewers stored for the game."""

        def replace(connection: Connection) -> None:
            outdated = reviews.c.game_id == self._game_id, reviews.c.version != self._version
            connection.execute(delete(reviews).where(*outdated))
            new = insert(reviews).values(game_id=self._game_id, version=self._version)
            connection.execute(new.on_conflict_do_nothing())

        await self._database.run(replace)

    async def extend(self, done: int, part: list[str]) -> bool:
        """Stores the moments that follow the first `done`. False if there are no longer `done`."""
        following = func.cardinality(reviews.c.moments) == done
        more = update(reviews).values(moments=reviews.c.moments + part, failures=0)
        stored = more.where(self._ours, following).returning(reviews.c.game_id)
        return bool(await self._database.execute(stored))

    async def fail(self) -> None:
        failed = update(reviews).values(failures=reviews.c.failures + 1, failed_at=func.now())
        await self._database.execute(failed.where(self._ours))
