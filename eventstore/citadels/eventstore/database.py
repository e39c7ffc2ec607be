"""The connections to PostgreSQL, and a deadline on everything that uses them."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

import psycopg
from sqlalchemy import Connection, Executable, Row, event, exc
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.pool import ConnectionPoolEntry, PoolProxiedConnection
from sqlalchemy.util import greenlet_spawn

from citadels.eventstore import citus, migrations, session
from citadels.eventstore.address import Address
from citadels.eventstore.connection import SafeConnection
from citadels.eventstore.errors import Unavailable, translate

T = TypeVar("T")
Rows = Sequence[Row[*tuple[Any, ...]]]


class Lane(Enum):
    """Each has connections of its own, so that no load of reads can hold up a move or a beat."""

    GENERAL = 6
    APPENDS = 2
    HEARTBEAT = 1


CONNECTIONS = sum(lane.value for lane in Lane) + 1  # and one to LISTEN
_MORE_ON_CITUS = 6  # for appends, which go to each worker side by side


class _Pool(NamedTuple):
    engine: AsyncEngine
    # SQLAlchemy's own queue does not wake those who wait when an attempt to connect fails.
    places: asyncio.Semaphore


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
        self._session = session.Session(has_schema=False, has_standby=False, connection_limit=None)
        self._generation = 0  # connections from an earlier one are not used again
        self._work: set[asyncio.Task[Any]] = set()
        self._pools = {lane: self._pool(lane.value) for lane in Lane}
        self._sharded_appends = self._pool(Lane.APPENDS.value + _MORE_ON_CITUS)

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
        self._migrated = True
        self.distributed = await self.run(citus.is_distributed)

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

    async def execute(
        self,
        statement: Executable,
        values: Mapping[str, Any] | None = None,
        *,
        lane: Lane = Lane.GENERAL,
    ) -> Rows:
        """Runs and commits one statement, in one round trip, and returns its rows."""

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
                task.exception()  # or asyncio logs it when the caller has gone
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

    async def close(self) -> None:
        """Abandons the statements that are still running, and disconnects."""
        while self._work:
            for task in self._work:
                task.cancel()
            await asyncio.wait(self._work, timeout=0.1)
        for pool in (*self._pools.values(), self._sharded_appends):
            await pool.engine.dispose()

    def _pool(self, size: int) -> _Pool:
        engine = create_async_engine(
            "postgresql+psycopg://",
            async_creator=self._connect,
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,
            hide_parameters=True,
            use_native_hstore=False,
            pool_size=size,
            max_overflow=0,
            pool_use_lifo=True,
        )
        event.listen(engine.sync_engine, "checkout", self._check_out)
        return _Pool(engine, asyncio.Semaphore(size))

    async def _borrow(self, pool: _Pool, work: Callable[[Connection], T]) -> T:
        async with pool.places:
            return await greenlet_spawn(self._connected, pool.engine, work)

    async def _connect(self) -> SafeConnection:
        connection = await self.address.connect(read_only=self._read_only)
        try:
            # A pooler may lend us a server connection on which someone else has run LISTEN.
            connection.add_notify_handler(lambda notification: None)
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

    def _check_out(self, _: object, entry: ConnectionPoolEntry, __: object) -> None:
        generation = entry.info.setdefault("generation", self._generation)
        if generation != self._generation or _driver(entry).was_cut():
            raise exc.DisconnectionError  # the pool then opens another

    def _require_replicated(self, connection: SafeConnection) -> None:
        if connection.unreplicated:
            self._generation += 1
            raise Unavailable(
                f"The database at {self.address} stopped waiting for its synchronous standby."
            )

    def _connected(self, engine: AsyncEngine, work: Callable[[Connection], T]) -> T:
        # One greenlet for all of this takes a quarter less CPU than AsyncConnection's three.
        try:
            with engine.sync_engine.connect() as connection:
                driver = _driver(connection.connection)
                result = work(connection)
                self._require_replicated(driver)
                return result
        except exc.StatementError as error:
            cut = isinstance(error, exc.DBAPIError) and error.connection_invalidated
            if cut or isinstance(error.orig, psycopg.errors.ReadOnlySqlTransaction):
                self._generation += 1  # the other connections lead to the same server
            raise translate(error.orig, str(self.address)) from None
        except UnicodeError as error:
            raise translate(error, str(self.address)) from None


def _driver(pooled: ConnectionPoolEntry | PoolProxiedConnection) -> SafeConnection:
    return cast(SafeConnection, pooled.driver_connection)
