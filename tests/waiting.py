"""Waiting for something to become true, however busy the machine is."""

import asyncio
import inspect

PATIENCE = 120  # seconds: only what is broken takes this long


async def until(condition):
    """Waits for a function, plain or async, to give something true, and returns that."""
    async with asyncio.timeout(PATIENCE):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.02)
