"""The connections to PostgreSQL, and a deadline on everything that uses them."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from enum import Enum
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast, overload

import psycopg
from psycopg.pq import TransactionStatus
from sqlalchemy import Connection, Executable, NullPool, Row, exc
from sqlalchemy.ext.asyncio import create_async_engine
from sqlalchemy.util import greenlet_spawn

from citadels.eventstore import citus, migrations, session
from citadels.eventstore.address import Address
from citadels.eventstore.connection import SafeConnection
from citadels.eventstore.errors import Rejected, Unavailable, translate
from citadels.eventstore.frequent import Frequent

T = TypeVar("T")
Rows = Sequence[Row[*tuple[Any, ...]]]
Values = Mapping[str, Any] | None


class Lane(Enum):
    """Each has connections of its own, so that no load of reads can hold up a move or a beat."""

    GENERAL = 6
    APPENDS = 2
    HEARTBEAT = 1


CONNECTIONS = sum(lane.value for lane in Lane) + 1  # and one to LISTEN
_MORE_ON_CITUS = 6  # for appends, which go to each worker side by side


class _Link(NamedTuple):
    """One connection, as SQLAlchemy and as the driver see it."""

    connection: Connection
    driver: SafeConnection
    generation: int

    async def close(self) -> None:
        await greenlet_spawn(self.connection.invalidate)  # hangs up, with no round trip
        self.connection.close()


class _Pool:
    """SQLAlchemy's own does not wake those who wait when an attempt to connect fails."""

    def __init__(self, size: int) -> None:
        self.places = asyncio.Semaphore(size)
        self.idle: list[_Link] = []


class Database:
    """A PostgreSQL database. It connects on first use, and again after any failure.

    A statement that takes more than `timeout` seconds raises `Unavailable`. One that is
    `read_only` may be a standby, and may show commits that a failover would lose.
    """

    def __init__(self, url: str, *, timeout: float = 4.0, read_only: bool = False) -> None:
        self.address = Address(url)
        self.timeout = timeout
        self.distributed = False
        self._read_only = read_only
        self._migrated = False
        self._session = session.Survey(has_schema=False, has_standby=False, connection_limit=None)
        self._generation = 0  # connections from an earlier one are not used again
        self._work: set[asyncio.Task[Any]] = set()
        self._pools = {lane: _Pool(lane.value) for lane in Lane}
        self._sharded_appends = _Pool(Lane.APPENDS.value + _MORE_ON_CITUS)
        self._engine = create_async_engine(
            "postgresql+psycopg://",
            async_creator=self._connect,
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,
            hide_parameters=True,
            use_native_hstore=False,
        ).sync_engine

    def __repr__(self) -> str:
        return f"<Database {self.address}>"

    async def is_current(self, *others: migrations.Chain) -> bool:
        """Whether `migrate` would have nothing to do."""
        return await self.run(partial(migrations.are_current, (migrations.STORE, *others)))

    async def migrate(self, *others: migrations.Chain) -> None:
        """Brings the store's tables up to date, and then the `others`, in one transaction.

        Any number of nodes may do so at once. It refuses while a node of an older release serves.
        """
        if not await self.is_current(*others):
            await self._await_silence(others)
            upgrade = partial(migrations.upgrade, (migrations.STORE, *others))
            await self.transact(upgrade, patient=True)
        self._migrated = True
        self.distributed = await self.run(citus.is_distributed)

    async def _await_silence(self, others: Sequence[migrations.Chain]) -> None:
        """Waits until the last heartbeat is old, which shows that its node has stopped."""
        first = await self.run(migrations.recent_beat)
        # A beat after another process has migrated is of this release, so it is read first.
        while (beat := await self.run(migrations.recent_beat)) is not None:
            if await self.is_current(*others):
                return
            if beat != first:
                raise Rejected(
                    f"A node of an older release still uses the database at {self.address}:"
                    " stop every node, and then upgrade."
                )
            await asyncio.sleep(0.25)

    def require_connections(self, nodes: int = 1) -> None:
        """Refuses a database, once reached, that allows fewer connections than the nodes open."""
        limit = self._session.connection_limit
        if limit is not None and limit < nodes * CONNECTIONS:
            who = "a node needs" if nodes == 1 else f"{nodes} nodes need"
            raise Unavailable(
                f"The database at {self.address} allows this user {limit} connections, and {who}"
                f" {nodes * CONNECTIONS}: raise the limit, or connect through PgBouncer."
            )

    async def distribute(self) -> None:
        """Shards the games' tables over a Citus cluster. Doing it again changes nothing."""
        await self.migrate()
        await self.transact(citus.distribute, patient=True)
        self.distributed = True

    @overload
    async def execute(
        self, statement: Frequent, values: Values = None, *, lane: Lane = ...
    ) -> Sequence[tuple[Any, ...]]: ...

    @overload
    async def execute(
        self, statement: Executable, values: Values = None, *, lane: Lane = ...
    ) -> Rows: ...

    async def execute(
        self, statement: Executable | Frequent, values: Values = None, *, lane: Lane = Lane.GENERAL
    ) -> Sequence[Any]:
        """Runs and commits one statement, in one round trip, and returns its rows.

        Those of a `Frequent` statement are plain tuples, with no names.
        """
        if isinstance(statement, Frequent):
            return await self._lend(lambda link: statement.run(link.driver, values or {}), lane)

        def work(connection: Connection) -> Rows:
            result = connection.execute(statement, values)
            return result.all() if result.returns_rows else ()

        return await self.run(work, lane=lane)

    async def transact(self, work: Callable[[Connection], T], *, patient: bool = False) -> T:
        """Like `run`, in one transaction."""
        # The server frees the locks of a node that has frozen or gone silent.
        idle = 600_000 if patient else round(self.timeout * 1000) + 1000
        limits = f"SET LOCAL idle_in_transaction_session_timeout = {idle}"
        if patient:
            limits += "; SET LOCAL statement_timeout = 0"

        def transaction(connection: Connection) -> T:
            # By statements: a switch of the driver's mode, if cancelled, would outlast the work,
            # and what the connection then acknowledged would never be committed.
            try:
                connection.exec_driver_sql(f"BEGIN ISOLATION LEVEL READ COMMITTED; {limits}")
                result = work(connection)
                connection.exec_driver_sql("COMMIT")
            except BaseException:
                connection.invalidate()
                raise
            return result

        return await self.run(transaction, patient=patient)

    async def run(
        self, work: Callable[[Connection], T], *, patient: bool = False, lane: Lane = Lane.GENERAL
    ) -> T:
        """Calls `work` with a connection. If `patient`, it has no deadline."""
        return await self._lend(lambda link: greenlet_spawn(work, link.connection), lane, patient)

    async def close(self) -> None:
        """Abandons the statements that are still running, and disconnects."""
        while self._work:
            for task in self._work:
                task.cancel()
            await asyncio.wait(self._work, timeout=0.1)
        for pool in (*self._pools.values(), self._sharded_appends):
            while pool.idle:
                await pool.idle.pop().close()

    async def _lend(
        self, work: Callable[[_Link], Awaitable[T]], lane: Lane, patient: bool = False
    ) -> T:
        sharded = lane is Lane.APPENDS and self.distributed
        pool = self._sharded_appends if sharded else self._pools[lane]
        # In a task of its own, so that a caller who hangs up costs no connection.
        task: asyncio.Task[T] = asyncio.create_task(self._borrow(pool, work))
        over = asyncio.Event()

        def give_up() -> None:
            task.cancel()
            over.set()

        def finish(_: object) -> None:
            if deadline:
                deadline.cancel()
            if not task.cancelled():
                task.exception()  # otherwise asyncio logs it when the caller has gone
            self._work.discard(task)
            over.set()

        deadline = None if patient else task.get_loop().call_later(self.timeout, give_up)
        self._work.add(task)
        task.add_done_callback(finish)
        await over.wait()
        if not task.done() or task.cancelled():
            hint = ": its synchronous standby may be down." if self._session.has_standby else "."
            raise Unavailable(f"The database at {self.address} did not answer in time{hint}")
        return task.result()

    async def _borrow(self, pool: _Pool, work: Callable[[_Link], Awaitable[T]]) -> T:
        async with pool.places:
            link = None
            try:
                link = await self._take(pool)
                result = await work(link)
                self._require_replicated(link.driver)
                return result
            except (exc.StatementError, psycopg.Error, UnicodeError) as error:
                cause = error.orig if isinstance(error, exc.StatementError) else error
                cut = getattr(error, "connection_invalidated", False) or (
                    link and link.driver.broken
                )
                if cut or isinstance(cause, psycopg.errors.ReadOnlySqlTransaction):
                    self._generation += 1  # the other connections lead to the same server
                raise translate(cause, str(self.address)) from None
            finally:
                if link and link.driver.pgconn.transaction_status == TransactionStatus.IDLE:
                    pool.idle.append(link)
                elif link:
                    await link.close()

    async def _take(self, pool: _Pool) -> _Link:
        """The connection that was used last, if it is still good, or else a new one."""
        while pool.idle:
            link = pool.idle.pop()
            if link.generation == self._generation and not link.driver.was_cut():
                return link
            await link.close()
        connection = await greenlet_spawn(self._engine.connect)
        driver = cast(SafeConnection, connection.connection.driver_connection)
        return _Link(connection, driver, self._generation)

    async def _connect(self) -> SafeConnection:
        connection = await self.address.connect(read_only=self._read_only)
        try:
            self._session = await session.prepare(connection, str(self.address))
            if self._migrated and not self._session.has_schema:
                raise Unavailable(f"The database at {self.address} has lost its Citadels schema.")
            if self._session.has_schema and not self._read_only:
                await session.await_standby(connection, self.timeout)
                self._require_replicated(connection)
        except BaseException:
            await connection.close()
            raise
        return connection

    def _require_replicated(self, connection: SafeConnection) -> None:
        if connection.unreplicated:
            self._generation += 1
            raise Unavailable(
                f"The database at {self.address} stopped waiting for its synchronous standby."
            )
