"""Work that goes on whether or not a caller waits for it."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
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
        *,
        woken_by: asyncio.Event | None = None,
        rest: float = 0,
        name: str = "",
    ) -> None:
        """Does a chore now, and again that long after it ends.

        Setting `woken_by` brings the next time forward, to no sooner than `rest` after the last.
        """
        self.start(_repeat(seconds, chore, woken_by or asyncio.Event(), rest, name))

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
    seconds: float,
    chore: Callable[[], Awaitable[object]],
    woken: asyncio.Event,
    rest: float,
    name: str,
) -> NoReturn:
    while True:
        woken.clear()
        try:
            await chore()
        except Exception as error:
            _report(error, name)
            await asyncio.sleep(min(seconds, 1) if isinstance(error, Unavailable) else seconds)
            continue
        timer = asyncio.get_running_loop().call_later(seconds, woken.set)
        await asyncio.sleep(rest)
        await woken.wait()
        timer.cancel()


def _report(error: BaseException, name: str = "") -> None:
    if not isinstance(error, Unavailable):  # the heartbeat logs an outage, once
        log_fault("background work failed", error, **({"work": name} if name else {}))
