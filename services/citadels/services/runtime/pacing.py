"""Long work and background work, on an event loop that live games share."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from typing import Any, NoReturn, TypeVar

from citadels.eventstore import Unavailable
from citadels.services.runtime.logs import log_fault

T = TypeVar("T")

_SLICE = 0.0005  # a move takes about ten turns of the loop, and waits a slice in each


async def paced(steps: Iterable[T]) -> AsyncIterator[T]:
    """The same items, letting other tasks run between them."""
    until = time.perf_counter() + _SLICE
    for step in steps:
        yield step
        if time.perf_counter() > until:
            await asyncio.sleep(0)
            until = time.perf_counter() + _SLICE


async def every(seconds: float, chore: Callable[[], Awaitable[object]]) -> NoReturn:
    while True:
        await _survive(chore())
        await asyncio.sleep(seconds)


class Background:
    """Tasks that nobody awaits. They end with the node."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[object]] = set()

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    async def stop(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _report(error)


async def _survive(work: Awaitable[object]) -> None:
    try:
        await work
    except Exception as error:
        _report(error)


def _report(error: BaseException) -> None:
    if not isinstance(error, Unavailable):  # the pulse logs an outage, once
        log_fault("background work failed", error)
