"""Work that must happen through crashes. A job runs at least once, on one node at a time.

So a handler must be safe to repeat. See "Jobs" in docs/architecture.md.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import msgspec
from sqlalchemy import Connection

from citadels.eventstore import Database, Unavailable
from citadels.services.runtime import job_rows, metrics
from citadels.services.runtime.background import Background
from citadels.services.runtime.job_rows import HOLD_SECONDS, Held, JobRows
from citadels.services.runtime.logs import log, log_fault

P = TypeVar("P")

POLL_SECONDS = 1
_REST = 0.01  # seconds, so that jobs which end together share the next claim
_MEASURE_SECONDS = 10
_LONGEST_RETRY_SECONDS = 3600

# Takes a job's key and payload. It returns None when the job is done, or else the seconds after
# which to run it again. If it raises, it is tried again after 1, 2, 4 seconds, and up to an hour.
JobHandler = Callable[[str, P], Awaitable[float | None]]


@dataclass(frozen=True)
class JobKind(Generic[P]):
    """`payload` is a type that msgspec reads. `attempts` of 0 means that no job is given up."""

    name: str
    payload: type[P]
    attempts: int = 0

    def enter(self, connection: Connection, key: str, payload: P, after: float = 0) -> None:
        """Enters a job in the caller's transaction, due in `after` seconds.

        A key has one job. If that is waiting, it takes this payload and the earlier due time. If
        it is running, it runs again afterwards.
        """
        job_rows.enter(connection, self.name, key, msgspec.json.encode(payload), after)

    def cancel(self, connection: Connection, key: str) -> None:
        """Deletes a job in the caller's transaction. One that is running is not interrupted."""
        job_rows.cancel(connection, self.name, key)


@dataclass
class _Worker:
    kind: JobKind[Any]
    handler: JobHandler[Any]
    at_once: int
    running: set[Held] = field(default_factory=set)


class Jobs:
    """Runs the due jobs of each kind that this node handles."""

    def __init__(self, database: Database, background: Background) -> None:
        self._database = database
        self._rows = JobRows(database)
        self._background = background
        self._workers: dict[str, _Worker] = {}
        self._recurring: list[JobKind[None]] = []
        self._woken = asyncio.Event()

    def handle(self, kind: JobKind[P], handler: JobHandler[P], at_once: int = 4) -> None:
        self._workers[kind.name] = _Worker(kind, handler, at_once)

    def every(
        self,
        name: str,
        seconds: float,
        chore: Callable[[], Awaitable[object]],
        *,
        now: bool = False,
    ) -> None:
        """Repeats a chore at an interval, on one node of the site. `now` also runs it at once."""

        async def repeat(key: str, payload: None) -> float:
            await chore()
            return seconds

        self._recurring.append(kind := JobKind(name, type(None)))
        self.handle(kind, repeat)
        if now:
            self._background.start(self.enter(kind, "", None))

    async def enter(self, kind: JobKind[P], key: str, payload: P, after: float = 0) -> None:
        """Enters a job in a transaction of its own."""
        await self._database.run(partial(kind.enter, key=key, payload=payload, after=after))
        if not after:
            self.wake()

    def wake(self) -> None:
        """Looks for due jobs now. Otherwise some node finds them within a second."""
        self._woken.set()

    def start(self) -> None:
        self._background.every(POLL_SECONDS, self._claim, woken_by=self._woken, rest=_REST)
        self._background.every(HOLD_SECONDS / 3, self._renew)
        self._background.every(_MEASURE_SECONDS, self._measure)

    async def _claim(self) -> None:
        room = {name: one.at_once - len(one.running) for name, one in self._workers.items()}
        for job in await self._rows.claim(room, holder=secrets.token_hex(8)):
            self._workers[job.kind].running.add(job)
            self._background.start(self._run(job))

    async def _run(self, job: Held) -> None:
        worker = self._workers[job.kind]
        try:
            await self._rows.release(job, *await self._attempt(worker, job))
        finally:
            worker.running.remove(job)
            self.wake()

    async def _attempt(self, worker: _Worker, job: Held) -> tuple[float | None, int]:
        """When the job is to run again, if ever, and how often it has failed in a row."""
        if 0 < worker.kind.attempts <= job.failures:
            log.warning("job given up", kind=job.kind)
            return None, 0
        try:
            payload = msgspec.json.decode(job.payload, type=worker.kind.payload)
            return await worker.handler(job.key, payload), 0
        except Unavailable:
            return POLL_SECONDS, job.failures
        except Exception as error:
            log_fault("job failed", error, kind=job.kind)
            metrics.JOB_FAILURES.labels(job.kind).inc()
            return min(2**job.failures, _LONGEST_RETRY_SECONDS), job.failures + 1

    async def _renew(self) -> None:
        if running := [job for worker in self._workers.values() for job in worker.running]:
            await self._rows.renew(running)

    async def _measure(self) -> None:
        """Also enters the recurring jobs that are missing, as on a new or restored database."""
        lags = await self._rows.lags(self._workers)
        for name, lag in lags.items():
            metrics.JOB_LAG.labels(name).set(lag or 0)
        for kind in self._recurring:
            if lags[kind.name] is None:
                await self.enter(kind, "", None)
