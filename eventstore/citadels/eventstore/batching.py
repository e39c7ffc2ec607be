"""Many callers' small reads or writes in one statement, since each statement costs the same."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from contextlib import suppress
from time import monotonic
from typing import Any, Generic, TypeVar

from citadels.eventstore.errors import Unavailable

K = TypeVar("K")
T = TypeVar("T")
V = TypeVar("V")

_PATIENCE = 5  # the longest wait for company, as a multiple of the last run's length
_LONGEST_WAIT = 0.05  # seconds


class Batcher(Generic[T]):
    """Runs whatever was submitted during the last run. Up to `at_once` full batches run together.

    Those who were just served tend to come back, so a batch waits for as many items as the last run
    had in it and behind it. It waits longer when runs are slow, and a lone caller never waits.

    If a run raises, its items and all that wait are failed, so that they share one timeout.
    """

    def __init__(
        self,
        run: Callable[[list[T]], Awaitable[None]],
        fail: Callable[[T, Exception], None],
        most: int,
        at_once: int = 1,
    ) -> None:
        self._run = run
        self._fail = fail
        self._most = most
        self._at_once = at_once
        self._waiting: list[T] = []
        self._expected = 1
        self._patience = 0.0
        self._gathered = asyncio.Event()
        self._runners: set[asyncio.Task[Any]] = set()

    def submit(self, item: T) -> None:
        """Queues an item. It is run even if its caller stops waiting."""
        self._waiting.append(item)
        if len(self._waiting) >= self._expected:
            self._gathered.set()
        overflowing = len(self._waiting) >= self._most and len(self._runners) < self._at_once
        if overflowing or not self._runners:
            self._runners.add(asyncio.create_task(self._run_all()))

    async def _run_all(self) -> None:
        batch: list[T] = []
        try:
            while self._waiting:
                batch = []
                if len(self._waiting) < self._expected:
                    await self._gather()
                batch, self._waiting = self._waiting[: self._most], self._waiting[self._most :]
                if batch:
                    began = monotonic()
                    await self._run(batch)
                    self._patience = min(_PATIENCE * (monotonic() - began), _LONGEST_WAIT)
                    self._expected = min(len(batch) + len(self._waiting), self._most)
        except Exception as error:
            self._fail_all(batch, error)
        except asyncio.CancelledError:
            self._fail_all(batch, Unavailable("The store is shutting down."))
            raise
        finally:
            self._runners.discard(asyncio.current_task())

    async def _gather(self) -> None:
        self._gathered.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(self._patience):
                await self._gathered.wait()

    def _fail_all(self, batch: list[T], error: Exception) -> None:
        failed, self._waiting = batch + self._waiting, []
        for item in failed:
            self._fail(item, error)


class Batches(Generic[K, V]):
    """Runs one query at a time, for all the keys that were asked for during the last.

    Every answer comes from a query that began after the question, so it is never older than a
    query of the caller's own would be. Callers who ask for the same key share its answer.
    """

    def __init__(self, query: Callable[[list[K]], Awaitable[Mapping[K, V]]]) -> None:
        self._query = query
        self._asked: dict[K, list[asyncio.Future[V | None]]] = {}
        self._batcher = Batcher(self._answer, self._fail, most=500)

    def get(self, key: K) -> asyncio.Future[V | None]:
        """The key's value, or None if the query finds none."""
        answer: asyncio.Future[V | None] = asyncio.get_running_loop().create_future()
        if key not in self._asked:
            self._batcher.submit((key, self._asked.setdefault(key, [])))
        self._asked[key].append(answer)
        return answer

    async def get_all(self, keys: Collection[K]) -> list[V | None]:
        return await asyncio.gather(*map(self.get, keys))

    async def _answer(self, batch: list[tuple[K, list[asyncio.Future[V | None]]]]) -> None:
        for key, _ in batch:
            del self._asked[key]
        found = await self._query([key for key, _ in batch])
        for key, answers in batch:
            for answer in _open(answers):
                answer.set_result(found.get(key))

    def _fail(self, asked: tuple[K, list[asyncio.Future[V | None]]], error: Exception) -> None:
        key, answers = asked
        self._asked.pop(key, None)
        for answer in _open(answers):
            answer.set_exception(error)


def _open(answers: Iterable[asyncio.Future[T]]) -> list[asyncio.Future[T]]:
    return [answer for answer in answers if not answer.done()]
