"""Real databases for tests, and the programs that stand beside one."""

import asyncio
import contextlib
import itertools
import socket
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import psycopg
import pytest

from citadels.cli.postgres import PrivatePostgres
from citadels.cli.postgres.system_user import SystemUser
from citadels.eventstore import Database
from citadels.services.migrations import SERVICE_TABLES
from tests.programs import require

_numbers = itertools.count()


def sql(url, statement, values=None):
    """Runs a statement on a connection of its own, and returns its rows if it has any."""
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, values)
        return cursor.fetchall() if cursor.description else None


def socket_path(url):
    """The Unix socket behind a private database's URL."""
    return parse_qs(urlsplit(url).query)["host"][0] + "/.s.PGSQL.5432"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def fresh_database(server_url, template="template0"):
    """The URL of a new database on a private server, dropped afterwards."""
    name = f"test_{next(_numbers)}"
    sql(server_url, f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield server_url.replace("/postgres?", f"/{name}?")
    finally:
        sql(server_url, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def postgres_url(tmp_path_factory):
    """The server that this process's tests share. One that stops a server starts its own."""
    with PrivatePostgres(tmp_path_factory.mktemp("postgres")) as server:
        sql(server.url, "ALTER SYSTEM SET fsync = off")
        sql(server.url, "SELECT pg_reload_conf()")
        yield server.url


@pytest.fixture(scope="session")
def migrated_template(postgres_url):
    """The name of a migrated database, for `fresh_database` to copy."""

    async def migrate(url):
        database = Database(url, timeout=60)
        await database.migrate(SERVICE_TABLES)
        await database.close()

    with fresh_database(postgres_url) as url:
        with ThreadPoolExecutor() as thread:  # leaves the tests' event loop alone
            thread.submit(asyncio.run, migrate(url)).result()
        yield urlsplit(url).path[1:]


@pytest.fixture
def database_url(postgres_url, migrated_template):
    """A database with the schema and no games."""
    with fresh_database(postgres_url, migrated_template) as url:
        yield url


@pytest.fixture
def empty_database_url(postgres_url):
    """A database with no tables."""
    with fresh_database(postgres_url) as url:
        yield url


@pytest.fixture
async def database(database_url):
    """`database_url`, opened."""
    async with open_database(database_url) as opened:
        yield opened


@contextlib.asynccontextmanager
async def open_database(url, timeout=30, **options):
    """A `Database` that is patient with a busy test machine."""
    opened = Database(url, timeout=timeout, **options)
    try:
        yield opened
    finally:
        await opened.close()


@contextlib.contextmanager
def listening(command, port, **options):
    """Runs a program for the length of the block, which starts once its port is open."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, **options)
        try:
            while True:
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                if process.poll() is not None:
                    log.seek(0)
                    pytest.fail(f"{command[0]} did not start: {log.read().decode()}")
                time.sleep(0.02)
            yield process
        finally:
            process.kill()
            process.wait()


@contextlib.contextmanager
def pgbouncer(url):
    """The URL of a private database as seen through PgBouncer, in transaction mode."""
    program, port, name = require("pgbouncer"), free_port(), urlsplit(url).path[1:]
    sockets = Path(socket_path(url)).parent
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        settings = Path(folder, "pgbouncer.ini")
        settings.write_text(
            f"[databases]\n{name} = host={sockets} port=5432 user=citadels\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 4\n"
            "server_round_robin = 1\nserver_login_retry = 1\n"
        )
        account = SystemUser.for_folder(sockets)  # it too refuses to run as root
        account.give(Path(folder))
        with listening([program, settings], port, **account.process_options()):
            yield f"postgresql://citadels@127.0.0.1:{port}/{name}"


@contextlib.contextmanager
def nats_server(port=None, *flags):
    """The URL of a NATS server."""
    port = port or free_port()
    with listening(
        [require("nats-server"), "--addr", "127.0.0.1", "--port", str(port), *flags], port
    ):
        yield f"nats://127.0.0.1:{port}"
