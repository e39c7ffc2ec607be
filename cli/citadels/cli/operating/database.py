"""Which database the server's commands use: the one that is named, or a private one."""

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from citadels.cli.errors import CommandError

if TYPE_CHECKING:
    from citadels.cli.postgres import PrivatePostgres
    from citadels.eventstore import Database
    from citadels.services.node.maintenance import Maintenance

T = TypeVar("T")

DataDir = Annotated[
    Path | None,
    typer.Option(
        help="The folder of the private PostgreSQL. The default is in your user's data folder.",
        rich_help_panel="Database",
    ),
]
DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        help="Use this PostgreSQL instead: `postgresql://USER:PASSWORD@HOST/DATABASE`.",
        metavar="URL",
        rich_help_panel="Database",
    ),
]


def stop_signals() -> list[signal.Signals]:
    """Those that ask for a clean stop, besides Ctrl-C. Under `nohup`, a hang-up does not."""
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        return [signal.SIGTERM, signal.SIGHUP]
    return [signal.SIGTERM]


@contextmanager
def private_database(
    data_dir: Path | None, *, attach: bool, create: bool, connections: int = 0
) -> Iterator["PrivatePostgres"]:
    if find_spec("fcntl") is None:
        raise CommandError(
            "The private database does not run on Windows. Install PostgreSQL and give `serve` or"
            " `db` its --database-url, or give other commands a --server."
        )
    from citadels.cli.postgres import PostgresError, PrivatePostgres, default_data_dir

    # They are meant for some other PostgreSQL, and a URL cannot override them all.
    for name in [name for name in os.environ if name.startswith("PG")]:
        del os.environ[name]
    # Leaving the block stops the database, so a signal must unwind rather than kill.
    for stop in stop_signals():
        signal.signal(stop, lambda number, frame: sys.exit(128 + number))
    try:
        with PrivatePostgres(
            data_dir or default_data_dir(), attach=attach, create=create, connections=connections
        ) as server:
            yield server
    except PostgresError as error:
        raise CommandError(str(error)) from None


def require_one_database(data_dir: Path | None, url: str | None) -> None:
    if url and data_dir:
        raise CommandError("Give --data-dir or --database-url, not both.")


@contextmanager
def chosen_database(data_dir: Path | None, url: str | None, *, create: bool) -> Iterator[str]:
    """The database's URL for the length of the block, whether or not a service is using it."""
    require_one_database(data_dir, url)
    if url:
        yield url
    else:
        with private_database(data_dir, attach=True, create=create) as server:
            yield server.url


@asynccontextmanager
async def opened(url: str, *, read_only: bool = False) -> AsyncIterator["Database"]:
    from citadels.eventstore import Database
    from citadels.services.runtime import logs

    logs.configure("critical")
    database = Database(url, timeout=30, read_only=read_only)
    try:
        yield database
    finally:
        await database.close()


@asynccontextmanager
async def maintenance_of(url: str, *, read_only: bool = False) -> AsyncIterator["Maintenance"]:
    from citadels.services.node.maintenance import Maintenance

    async with opened(url, read_only=read_only) as database:
        yield await Maintenance.of(database)


def maintain(
    data_dir: Path | None,
    url: str | None,
    task: Callable[["Maintenance"], Awaitable[T]],
    *,
    read_only: bool = False,
) -> T:
    """Does one task in the chosen database, which must exist."""

    async def work(chosen: str) -> T:
        async with maintenance_of(chosen, read_only=read_only) as maintenance:
            return await task(maintenance)

    with chosen_database(data_dir, url, create=False) as chosen:
        return run(work(chosen))


def run(work: Coroutine[Any, Any, T]) -> T:
    """Runs server code, and turns what is not its fault into one sentence."""
    from citadels.eventstore import StoreError
    from citadels.tables.refusal import Refusal

    try:
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            return runner.run(work)
    except (StoreError, Refusal) as error:
        raise CommandError(str(error)) from None


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.SelectorEventLoop()  # psycopg cannot use the one that Windows would choose
    return uvloop.new_event_loop()
