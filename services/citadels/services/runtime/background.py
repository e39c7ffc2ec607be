"""Work that goes on whether or not a caller waits for it."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from citadels.eventstore import Unavailable
from citadels.services.runtime.logs import log_fault

T = TypeVar("T")

_unfinished: set[asyncio.Task[Any]] = set()  # the event loop keeps only weak references


class Background:
    """Tasks that nobody awaits. They end with the node."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[object]] = set()
        self._stopped = False

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        if self._stopped:
            work.close()
            return
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def every(
        self,
        seconds: float,
        chore: Callable[[], Awaitable[object]],
        woken_by: asyncio.Event | None = None,
    ) -> None:
        """Does a chore now, and again that long after it ends or fails, or sooner if woken."""
        self.start(_repeat(seconds, chore, woken_by or asyncio.Event()))

    async def stop(self) -> None:
        self._stopped = True
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _report(error)


async def uninterrupted(work: Coroutine[Any, Any, T]) -> T:
    """Does the work to its end, even if the caller is cancelled.

    Unlike `asyncio.shield`, it never logs an exception that nobody waits for, whose text could
    hold a hand.
    """
    task = asyncio.create_task(work)
    over = task.get_loop().create_future()

    def finished(_: object) -> None:
        _unfinished.discard(task)
        if not task.cancelled():
            task.exception()
        if not over.done():
            over.set_result(None)

    _unfinished.add(task)
    task.add_done_callback(finished)
    await over
    return task.result()


async def _repeat(
    seconds: float, chore: Callable[[], Awaitable[object]], woken: asyncio.Event
) -> NoReturn:
    while True:
        woken.clear()
        try:
            await chore()
        except Exception as error:
            _report(error)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await woken.wait()


def _report(error: BaseException) -> None:
    if not isinstance(error, Unavailable):  # the heartbeat logs an outage, once
        log_fault("background work failed", error)
