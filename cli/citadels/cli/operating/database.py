"""Which database the server's commands use: the one that is named, or a private one."""

import os
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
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


def require_unix() -> None:
    if sys.platform == "win32":
        raise CommandError(
            "The server does not run on Windows itself. Run this in WSL or Docker, or give a"
            " client's command the --server of one that runs elsewhere."
        )


def stop_signals() -> list[signal.Signals]:
    """Those that ask for a clean stop, besides Ctrl-C. Under `nohup`, a hang-up does not."""
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        return [signal.SIGTERM, signal.SIGHUP]
    return [signal.SIGTERM]


@contextmanager
def private_database(
    data_dir: Path | None, *, attach: bool, create: bool, connections: int = 0
) -> Iterator["PrivatePostgres"]:
    require_unix()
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
    require_unix()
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
    require_unix()
    import uvloop

    from citadels.eventstore import StoreError
    from citadels.tables.refusal import Refusal

    try:
        return uvloop.run(work)
    except (StoreError, Refusal) as error:
        raise CommandError(str(error)) from None
