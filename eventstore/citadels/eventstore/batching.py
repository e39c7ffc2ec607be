"""Holds a batch open while the node is busy, since more callers are then on their way to it."""

import asyncio
from collections.abc import Callable
from time import perf_counter, thread_time

_LONGEST = 0.02  # seconds
_GLANCE = 0.001
_BUSY = 0.3  # of a glance, spent on other work


async def lull(full: Callable[[], bool]) -> None:
    """Returns once the event loop has little else to do, the batch is `full`, or 20 ms are up.

    It takes at least a millisecond, so call it only when callers have lately had company.
    """
    until = perf_counter() + _LONGEST
    while not full() and (began := perf_counter()) < until:
        worked = thread_time()
        await asyncio.sleep(_GLANCE)
        if thread_time() - worked < _BUSY * (perf_counter() - began):
            return
