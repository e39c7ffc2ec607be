"""Reads lines from standard input while a game's updates keep coming."""

import asyncio
import contextlib
import os
import sys
import threading
from concurrent.futures import Future


def is_interactive() -> bool:
    return os.isatty(0)


class Keyboard:
    """Standard input, a line at a time."""

    def __init__(self) -> None:
        self._line: asyncio.Future[str | None] | None = None

    def next_line(self) -> asyncio.Future[str | None]:
        """The line being typed, or None at the end of input. It is the same one until `take`."""
        if self._line is None:
            line: Future[str | None] = Future()
            # A daemon, not the loop's executor, so that leaving never waits for a key.
            threading.Thread(target=lambda: line.set_result(_read()), daemon=True).start()
            self._line = asyncio.wrap_future(line)
        return self._line

    async def take(self) -> str | None:
        line = await asyncio.shield(self.next_line())
        self._line = None
        if not (is_interactive() and sys.stdout.isatty()):
            print()
        return line

    async def ask(self, question: str) -> str | None:
        print(question, end="", flush=True)
        return await self.take()


def _read() -> str | None:
    # Unbuffered: Python aborts at exit if a daemon thread holds the lock of `sys.stdin`.
    line = b""
    with contextlib.suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stream:
        line = stream.readline()
    return line.decode(errors="replace").lstrip("\ufeff").strip() if line else None
