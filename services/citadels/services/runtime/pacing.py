"""Long work, on an event loop that live games share."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from typing import TypeVar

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
