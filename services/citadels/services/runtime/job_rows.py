"""The table of jobs. A node holds a job by putting off its `run_at`, for as long as it lives."""

from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import (
    ARRAY,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    Integer,
    Interval,
    Text,
    bindparam,
    case,
    cast,
    delete,
    func,
    select,
    true,
    tuple_,
    update,
)
from sqlalchemy.dialects.postgresql import JSONB, insert

from citadels.eventstore import Batches, Database, Frequent
from citadels.services.runtime.schema import Never, declare

HOLD_SECONDS = 10

_PASSING = Never("A job is deleted when it is done, and holds nothing that a user wrote.")
jobs = declare(
    "jobs",
    Column("kind", Text),
    Column("key", Text),
    Column("payload", JSONB),
    Column("run_at", DateTime(timezone=True)),  # when it is due, or when its holder's time is up
    Column("holder", Text),  # empty while it waits
    Column("again_at", DateTime(timezone=True)),  # if it was entered again while it ran
    Column("failures", Integer),  # in a row. A node that dies holding the job counts as one
    erase=_PASSING,
    export=_PASSING,
    prune=_PASSING,
)

_HELD_UNTIL = func.now() + timedelta(seconds=HOLD_SECONDS)
_WAITS = jobs.c.holder == ""
_kinds = (
    func.unnest(bindparam("kinds", type_=ARRAY(Text)), bindparam("room", type_=ARRAY(Integer)))
    .table_valued("kind", "room")
    .render_derived()
)
_other = jobs.alias()
_due = (
    select(_other.c.kind, _other.c.key)
    .where(_other.c.kind == _kinds.c.kind, _other.c.run_at <= func.now())
    .order_by(_other.c.run_at)
    .limit(_kinds.c.room)
    .with_for_update(skip_locked=True)
    .lateral()
)
_taken = select(_due).select_from(_kinds.join(_due, true())).cte().prefix_with("MATERIALIZED")
_CLAIM = Frequent(
    update(jobs)
    .where(jobs.c.kind == _taken.c.kind, jobs.c.key == _taken.c.key)
    .values(
        holder=bindparam("by"),
        run_at=_HELD_UNTIL,
        again_at=None,
        failures=jobs.c.failures + cast(~_WAITS, Integer),
    )
    .returning(jobs.c.kind, jobs.c.key, jobs.c.holder, cast(jobs.c.payload, Text), jobs.c.failures)
)
_DUE = func.now() + bindparam("after", type_=Interval)
_new = insert(jobs).values(payload=cast(bindparam("json", type_=Text), JSONB), run_at=_DUE)
_ENTER = _new.on_conflict_do_update(
    index_elements=["kind", "key"],
    set_={
        "payload": _new.excluded.payload,
        "run_at": case((_WAITS, func.least(jobs.c.run_at, _DUE)), else_=jobs.c.run_at),
        "again_at": case((~_WAITS, func.least(jobs.c.again_at, _DUE))),
        "failures": 0,
    },
)


class Held(NamedTuple):
    kind: str
    key: str
    holder: str
    payload: str
    failures: int


def enter(connection: Connection, kind: str, key: str, payload: bytes, after: float) -> None:
    values = {"kind": kind, "key": key, "json": payload.decode(), "after": timedelta(seconds=after)}
    connection.execute(_ENTER, values)


def cancel(connection: Connection, kind: str, key: str) -> None:
    connection.execute(delete(jobs).where(jobs.c.kind == kind, jobs.c.key == key))


class JobRows:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._deletions = Batches(self._delete)

    async def claim(self, room: Mapping[str, int], holder: str) -> list[Held]:
        """Takes at most that many due jobs of each kind, the longest overdue first."""
        values = {"kinds": list(room), "room": list(room.values()), "by": holder}
        return [Held(*row) for row in await self._database.execute(_CLAIM, values)]

    async def renew(self, held: Collection[Held]) -> None:
        await self._database.execute(update(jobs).where(_among(held)).values(run_at=_HELD_UNTIL))

    async def release(self, job: Held, after: float | None, failures: int) -> None:
        """Deletes the job, unless it is due again in `after` seconds or was entered again."""
        if after is None and await self._deletions.get(job):
            return
        due = None if after is None else func.now() + timedelta(seconds=after)
        waiting = {"holder": "", "run_at": func.least(jobs.c.again_at, due), "again_at": None}
        await self._database.execute(
            update(jobs).where(_among([job])).values(**waiting, failures=failures)
        )

    async def lags(self, kinds: Collection[str]) -> dict[str, float | None]:
        """For how many seconds a job of each kind has been due. None if the kind has no job."""
        first = select(func.min(jobs.c.run_at)).where(jobs.c.kind == _kinds.c.kind)
        lags = select(_kinds.c.kind, func.date_part("epoch", func.now() - first.scalar_subquery()))
        rows = await self._database.execute(lags, {"kinds": list(kinds), "room": []})
        return {kind: lag and max(lag, 0) for kind, lag in rows}

    async def _delete(self, done: list[Held]) -> dict[Held, bool]:
        finished = delete(jobs).where(_among(done), jobs.c.again_at.is_(None))
        rows = await self._database.execute(finished.returning(jobs.c.kind, jobs.c.key))
        deleted = set(map(tuple, rows))
        return {job: job[:2] in deleted for job in done}


def _among(held: Collection[Held]) -> ColumnElement[bool]:
    """These jobs, unless another node has taken them over."""
    return tuple_(jobs.c.kind, jobs.c.key, jobs.c.holder).in_([job[:3] for job in held])
