"""Many callers' small reads or writes in one statement, since each statement costs the same."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping
from itertools import islice
from typing import Generic, TypeVar

from citadels.eventstore import lull

K = TypeVar("K")
V = TypeVar("V")

_MOST_KEYS = 500


class Batches(Generic[K, V]):
    """Runs one query at a time, for all the keys that were asked for during the last.

    Every answer comes from a query that began after the question, so it is never older than a
    query of the caller's own would be.
    """

    def __init__(self, query: Callable[[list[K]], Awaitable[Mapping[K, V]]]) -> None:
        self._query = query
        self._waiting: dict[K, list[asyncio.Future[V | None]]] = {}
        self._had_company = False
        self._task: asyncio.Task[None] | None = None

    def get(self, key: K) -> asyncio.Future[V | None]:
        """The key's value, or None if the query finds none."""
        answer: asyncio.Future[V | None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(key, []).append(answer)
        self._task = self._task or asyncio.create_task(self._run())
        return answer

    async def get_all(self, keys: Collection[K]) -> list[V | None]:
        return await asyncio.gather(*map(self.get, keys))

    async def _run(self) -> None:
        batch: dict[K, list[asyncio.Future[V | None]]] = {}
        try:
            while self._waiting:
                if self._had_company or len(self._waiting) > 1:
                    await lull(lambda: len(self._waiting) >= _MOST_KEYS)
                batch = {
                    key: self._waiting.pop(key) for key in [*islice(self._waiting, _MOST_KEYS)]
                }
                self._had_company = len(batch) > 1
                found = await self._query(list(batch))
                for key, answers in batch.items():
                    for answer in answers:
                        if not answer.done():
                            answer.set_result(found.get(key))
        except Exception as error:
            # Those in the queue fail too, or each batch would wait out its own timeout in turn.
            for answers in *batch.values(), *self._waiting.values():
                for answer in answers:
                    if not answer.done():
                        answer.set_exception(error)
            self._waiting.clear()
        finally:
            self._task = None
