"""When backups were taken, and how the database has grown."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, insert, select

from citadels.eventstore import Database
from citadels.services.runtime import metrics
from citadels.services.upkeep.schema import upkeep_log

_SIZE = func.pg_database_size(func.current_database())
_GROWTH_OVER = timedelta(days=7)


class Noted(NamedTuple):
    age: timedelta
    size: int


class Logbook:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def note_backup(self, size: int) -> None:
        await self._database.execute(insert(upkeep_log).values(kind="backup", bytes=size))

    async def note_size(self) -> None:
        await self._database.execute(insert(upkeep_log).values(kind="size", bytes=_SIZE))

    async def size(self) -> int:
        [(size,)] = await self._database.execute(select(_SIZE))
        return int(size)

    async def last_backup(self) -> Noted | None:
        return await self._first(upkeep_log.c.at.desc(), upkeep_log.c.kind == "backup")

    async def earlier_size(self) -> Noted | None:
        """The oldest of the last week."""
        recent = upkeep_log.c.at > func.now() - _GROWTH_OVER
        return await self._first(upkeep_log.c.at.asc(), recent & (upkeep_log.c.kind == "size"))

    async def measure(self) -> None:
        metrics.DATABASE_BYTES.set(await self.size())
        backup = await self.last_backup()
        metrics.BACKUP_AGE.set(backup.age.total_seconds() if backup else -1)

    async def _first(
        self, order: ColumnElement[object], where: ColumnElement[bool]
    ) -> Noted | None:
        noted = select(func.now() - upkeep_log.c.at, upkeep_log.c.bytes)
        rows = await self._database.execute(noted.where(where).order_by(order).limit(1))
        return Noted(*rows[0]) if rows else None
