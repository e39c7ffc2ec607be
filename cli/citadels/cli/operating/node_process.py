"""What a process that serves does besides its node's work: waiting for a signal, and tuning."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator
from contextlib import suppress

from citadels.cli.operating.database import stop_signals


def stop_request() -> asyncio.Event:
    """An event that Ctrl-C and the other signals to stop set from now on."""
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    for number in signal.SIGINT, *stop_signals():
        loop.add_signal_handler(number, stopping.set)
    return stopping


async def ticks(seconds: float, *, until: asyncio.Event) -> AsyncIterator[None]:
    """Yields now, and then each time that long has passed."""
    while not until.is_set():
        yield
        with suppress(TimeoutError):
            await asyncio.wait_for(until.wait(), seconds)


def collect_garbage_rarely() -> None:
    """Cached games are many small objects that form no cycles: looking through them is waste.

    gRPC leaves a cycle for each call, though, so new objects are collected often, in short pauses.
    """
    gc.freeze()
    gc.set_threshold(2500, 8, 1500)
