"""Long work, on an event loop that live games share. Its parties take turns at each kind."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from time import perf_counter, thread_time
from typing import TypeVar
from weakref import WeakKeyDictionary

from citadels.services.runtime.fairness import FairQueue, working_for
from citadels.services.runtime.limits import HISTORIES, Turns

T = TypeVar("T")

_SLICE = 0.0005  # a move takes about ten turns of the loop, and waits for a slice in each
_REST = 3  # the pause after a step that cannot be sliced, as a multiple of its length


class _Queues:
    def __init__(self) -> None:
        self.slices = FairQueue(Turns(2, total=2))
        self.steps = FairQueue(Turns(1, total=1))
        self.reads = FairQueue(HISTORIES)


_by_loop: WeakKeyDictionary[asyncio.AbstractEventLoop, _Queues] = WeakKeyDictionary()


async def paced(steps: Iterable[T]) -> AsyncIterator[T]:
    """The same items, letting other tasks run between them."""
    until = perf_counter() + _SLICE
    for step in steps:
        yield step
        if perf_counter() > until:
            await next_slice()
            until = perf_counter() + _SLICE


async def next_slice() -> None:
    """Waits for long work's next turn. A move's delay does not grow with the number waiting."""
    with await _queues().slices.enter(working_for.get()):
        await asyncio.sleep(0)


async def long_step(step: Callable[[], T]) -> T:
    """Does what cannot be sliced. Such steps together take at most a quarter of the node's time."""
    place, began = await _queues().steps.enter(working_for.get()), thread_time()
    try:
        return step()
    finally:
        place.leave(after=_REST * (thread_time() - began))


async def long_read(read: Callable[[], Awaitable[T]]) -> T:
    """Runs a large query. One party's queries never take all of the database's connections."""
    with await _queues().reads.enter(working_for.get()):
        return await read()


def _queues() -> _Queues:
    loop = asyncio.get_running_loop()
    return _by_loop.get(loop) or _by_loop.setdefault(loop, _Queues())
