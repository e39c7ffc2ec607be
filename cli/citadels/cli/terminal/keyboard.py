"""Reads lines from standard input while a game's updates keep coming."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import AsyncIterator
from concurrent.futures import Future
from typing import TYPE_CHECKING

from citadels.cli.terminal.plain import plain

if TYPE_CHECKING:
    from citadels.cli.terminal.line_editor import Completions, LineEditor


def is_interactive() -> bool:
    return os.isatty(0)


class Keyboard:
    """Standard input, a line at a time. With `completions`, a terminal gets a line editor."""

    def __init__(self, completions: "Completions | None" = None) -> None:
        self._line: asyncio.Future[str | None] | None = None
        self._prompt = ""
        self._editor: LineEditor | None = None
        if completions and _is_terminal() and os.environ.get("TERM") not in ("dumb", "unknown"):
            from citadels.cli.terminal import line_editor  # slow to load

            self._editor = line_editor.LineEditor(completions)

    def next_line(self, prompt: str) -> asyncio.Future[str | None]:
        """The line being typed, or None at the end of input. It is the same one until `take`."""
        if not (self._editor or self._prompt):
            print(prompt, end="", flush=True)
        self._prompt = prompt
        if self._line is None:
            self._line = asyncio.ensure_future(
                self._editor.read(prompt) if self._editor else _read()
            )
        return self._line

    async def take(self) -> str | None:
        """Waits for the line that `next_line` began."""
        assert self._line is not None
        line = await asyncio.shield(self._line)
        if self._editor:
            print(self._prompt + plain(line or ""), flush=True)
        elif not _is_terminal():
            print()
        self._line, self._prompt = None, ""
        return line

    async def ask(self, question: str) -> str | None:
        self.next_line(question)
        return await self.take()

    @contextlib.asynccontextmanager
    async def aside(self) -> AsyncIterator[None]:
        """Moves the prompt out of the way of what is printed. A half-typed line is kept."""
        if self._editor:
            async with self._editor.hidden():
                yield
            return
        if self._prompt:
            print(f"\r{' ' * len(self._prompt)}\r" if sys.stdout.isatty() else "\n", end="")
        self._prompt = ""
        yield

    async def aclose(self) -> None:
        """Gives the terminal back as it was."""
        if self._editor and self._line:
            self._line.cancel()
            await asyncio.gather(self._line, return_exceptions=True)


def _is_terminal() -> bool:
    return is_interactive() and sys.stdout.isatty()


def _read() -> asyncio.Future[str | None]:
    line: Future[str | None] = Future()
    # A daemon, not the loop's executor, so that leaving never waits for a key.
    threading.Thread(target=lambda: line.set_result(_wait_for_line()), daemon=True).start()
    return asyncio.wrap_future(line)


def _wait_for_line() -> str | None:
    # Unbuffered: Python aborts at exit if a daemon thread holds the lock of `sys.stdin`.
    line = b""
    with contextlib.suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stream:
        line = stream.readline()
    return line.decode("utf-8-sig", "replace").strip() if line else None
