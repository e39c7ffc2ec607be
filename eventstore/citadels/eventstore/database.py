"""The connections to PostgreSQL, and a deadline on everything that uses them."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, Row, exc
from sqlalchemy.ext.asyncio import create_async_engine
from sqlalchemy.util import greenlet_spawn

from citadels.eventstore import citus, migrations
from citadels.eventstore.address import Address
from citadels.eventstore.errors import Unavailable, translate

T = TypeVar("T")
Rows = Sequence[Row[*tuple[Any, ...]]]

_CONNECTIONS = 8


class Database:
    """A PostgreSQL database. It connects on first use, and again after any failure.

    A statement that takes more than `timeout` seconds raises `Unavailable`.
    """

    def __init__(self, url: str, *, timeout: float = 4.0) -> None:
        self.address = Address(url)
        self.timeout = timeout
        self.distributed = False
        self._work: set[asyncio.Task[Any]] = set()
        self._engine = create_async_engine(
            "postgresql+psycopg://",
            async_creator=self.address.connect,
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,
            hide_parameters=True,
            use_native_hstore=False,
            pool_size=_CONNECTIONS,
            max_overflow=0,
            pool_use_lifo=True,
        )

    def __repr__(self) -> str:
        return f"<Database {self.address}>"

    async def is_current(self, *others: migrations.Chain) -> bool:
        """Whether `migrate` would have nothing to do."""
        return await self.run(partial(migrations.are_current, (migrations.STORE, *others)))

    async def migrate(self, *others: migrations.Chain) -> None:
        """Brings the store's tables up to date, and then the `others`, in one transaction.

        Any number of nodes may do so at once.
        """
        if not await self.is_current(*others):
            upgrade = partial(migrations.upgrade, (migrations.STORE, *others))
            await self.transact(upgrade, patient=True)
        self.distributed = await self.run(citus.is_distributed)

    async def distribute(self) -> None:
        """Shards the games' tables over a Citus cluster. Doing it again changes nothing."""
        await self.migrate()
        await self.transact(citus.distribute, patient=True)
        self.distributed = True

    async def execute(self, statement: Executable, values: Mapping[str, Any] | None = None) -> Rows:
        """Runs and commits one statement, in one round trip, and returns its rows."""

        def work(connection: Connection) -> Rows:
            result = connection.execute(statement, values)
            return result.all() if result.returns_rows else ()

        return await self.run(work)

    async def transact(self, work: Callable[[Connection], T], *, patient: bool = False) -> T:
        """Like `run`, in one transaction."""

        def transaction(connection: Connection) -> T:
            # By statements: a switch of the driver's mode, if cancelled, would outlast the work,
            # and what the connection then acknowledged would never be committed.
            try:
                connection.exec_driver_sql("BEGIN ISOLATION LEVEL READ COMMITTED")
                result = work(connection)
                connection.exec_driver_sql("COMMIT")
            except BaseException:
                connection.invalidate()
                raise
            return result

        return await self.run(transaction, patient=patient)

    async def run(self, work: Callable[[Connection], T], *, patient: bool = False) -> T:
        """Calls `work` with a connection. If `patient`, it has no deadline."""
        # A cancelled psycopg call waits many seconds more for a hung server. In a task of its own
        # it can do so without the caller, and a caller who hangs up costs no connection.
        task: asyncio.Task[T] = asyncio.create_task(greenlet_spawn(self._connected, work))
        over = asyncio.Event()

        def give_up() -> None:
            task.cancel()
            over.set()

        def finish(_: object) -> None:
            if deadline:
                deadline.cancel()
            if not task.cancelled():
                task.exception()  # or asyncio logs it when the caller has gone
            self._work.discard(task)
            over.set()

        deadline = None if patient else task.get_loop().call_later(self.timeout, give_up)
        self._work.add(task)
        task.add_done_callback(finish)
        await over.wait()
        if not task.done() or task.cancelled():
            raise Unavailable(f"The database at {self.address} did not answer in time.")
        return task.result()

    async def close(self) -> None:
        """Abandons the statements that are still running, and disconnects."""
        while self._work:
            for task in self._work:
                task.cancel()
            await asyncio.wait(self._work, timeout=0.1)
        await self._engine.dispose()

    def _connected(self, work: Callable[[Connection], T]) -> T:
        # One greenlet for all of this takes a quarter less CPU than AsyncConnection's three.
        try:
            with self._engine.sync_engine.connect() as connection:
                return work(connection)
        except exc.StatementError as error:
            raise translate(error.orig, str(self.address)) from None
        except exc.TimeoutError:
            raise Unavailable(f"The database at {self.address} is too busy to answer.") from None
        except UnicodeError as error:
            raise translate(error, str(self.address)) from None
