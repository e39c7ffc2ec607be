"""A connection that never makes a commit visible before a synchronous standby has it."""

import asyncio
from functools import cached_property
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_attempts_async

_HEAD_START = 1.0  # seconds for which each host is tried before the next is tried too


class SafeConnection(psycopg.AsyncConnection[Any]):
    """It hangs up rather than cancel.

    PostgreSQL hides a commit while it waits for the standby. A cancel ends only that wait: the
    commit is then reported as a success, and everyone sees it.
    """

    unreplicated = False  # someone else has cancelled such a wait

    @cached_property
    def cursors(self) -> dict[bytes, psycopg.AsyncCursor[Any]]:
        """One for each `Frequent` statement that has run here."""
        return {}

    @classmethod
    async def open(cls, settings: dict[str, Any]) -> "SafeConnection":
        """Connects to the first host that answers. Each statement then commits by itself."""
        waiting = await conninfo_attempts_async(settings)
        trying: set[asyncio.Task[SafeConnection]] = set()
        try:
            while True:
                if waiting:
                    trying.add(asyncio.create_task(cls._open_one(waiting.pop(0))))
                done, _ = await asyncio.wait(
                    trying,
                    timeout=_HEAD_START if waiting else None,
                    return_when=asyncio.FIRST_COMPLETED,
                )
                for task in done:
                    trying.remove(task)
                    if task.exception() is None or not (trying or waiting):
                        return task.result()
        finally:
            for task in trying:
                if not task.cancel() and task.exception() is None:
                    task.result().pgconn.finish()

    @classmethod
    async def _open_one(cls, settings: dict[str, Any]) -> "SafeConnection":
        # Before 1.21, PgBouncer loses prepared statements between transactions.
        connection = await cls.connect(autocommit=True, prepare_threshold=None, **settings)
        connection.add_notice_handler(connection._noticed)
        return connection

    async def cancel_safe(self, *, timeout: float = 30.0) -> None:
        """psycopg calls this when a task is cancelled during a statement."""
        await self.close()
        raise asyncio.CancelledError

    def was_cut(self) -> bool:
        """Whether the server or a proxy has hung up on this idle connection. It does not wait."""
        try:
            self.pgconn.consume_input()  # reads whatever the server sent before it hung up
            self.pgconn.consume_input()
        except psycopg.OperationalError:
            return True
        return False

    def _noticed(self, notice: psycopg.errors.Diagnostic) -> None:
        # The warning has no code of its own, and its text may be translated.
        if notice.source_function == "SyncRepWaitForLSN" and notice.sqlstate != "00000":
            self.unreplicated = True
