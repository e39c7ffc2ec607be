import shutil
import stat
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest

from citadels.cli.postgres import PostgresError, PrivatePostgres
from citadels.eventstore import EventStore, Unavailable
from citadels.services.migrations import SERVICE_TABLES
from citadels.services.runtime.server_key import server_key
from tests.eventstore.samples import events, listing, on_list, outcomes, values
from tests.postgres import open_database, socket_path, sql

STARTED = "SELECT pg_postmaster_start_time()"


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank")
    with PrivatePostgres(folder):
        pass
    return folder


@pytest.fixture
def data_dir(blank, tmp_path):
    """A folder with an empty database: a copy is quicker than initdb."""
    return shutil.copytree(blank, tmp_path / "data")


def is_running(data_dir):
    return (data_dir / "postgres" / "postmaster.pid").exists()


def test_data_outlasts_the_server_in_a_deep_and_oddly_named_folder(tmp_path, monkeypatch):
    data_dir = tmp_path / "it's 100% 王, #1?" / ("x" * 100)
    monkeypatch.setenv("PGPORT", "1")
    with PrivatePostgres(data_dir) as server:
        sql(server.url, "CREATE TABLE kept AS SELECT 7")
        sockets = Path(socket_path(server.url)).parent
        assert stat.S_IMODE(sockets.stat().st_mode) == 0o700
        settings = ["fsync", "synchronous_commit", "listen_addresses"]
        assert [sql(server.url, f"SHOW {name}")[0][0] for name in settings] == ["on", "on", ""]
    assert not is_running(data_dir)
    assert not sockets.exists()
    with PrivatePostgres(data_dir) as server:
        assert sql(server.url, "TABLE kept") == [(7,)]


def test_a_second_service_is_refused_and_the_first_goes_on(data_dir):
    with PrivatePostgres(data_dir) as first:
        with pytest.raises(PostgresError, match="Another service"), PrivatePostgres(data_dir):
            pass
        assert sql(first.url, "SELECT 1") == [(1,)]


def test_commands_share_the_server_and_the_last_to_leave_stops_it(data_dir):
    with PrivatePostgres(data_dir, attach=True) as command:
        started = sql(command.url, STARTED)
        with PrivatePostgres(data_dir) as service:
            with PrivatePostgres(data_dir, attach=True) as other:
                assert sql(other.url, STARTED) == started
            assert sql(service.url, STARTED) == started
        assert sql(command.url, STARTED) == started
    assert not is_running(data_dir)


def test_the_server_of_a_killed_service_is_adopted(data_dir):
    service = (
        "import os, sys; from citadels.cli.postgres import PrivatePostgres\n"
        "with PrivatePostgres(sys.argv[1]) as server:\n"
        "    print(server.url, flush=True); os.kill(os.getpid(), 9)"
    )
    killed = subprocess.run([sys.executable, "-c", service, data_dir], stdout=subprocess.PIPE)
    started = sql(killed.stdout.decode().strip(), STARTED)
    with PrivatePostgres(data_dir) as server:
        assert sql(server.url, STARTED) == started
    assert not is_running(data_dir)


async def test_a_store_loses_nothing_to_a_crash_and_recovers_by_itself(data_dir):
    with PrivatePostgres(data_dir) as server:
        async with open_database(server.url) as database:
            await database.migrate(SERVICE_TABLES)
            store = EventStore(database)
            await store.append("g", 1, events(1), None)
            server.stop(immediate=True)
            assert await outcomes(store.append("g", 2, events(0), None)) == [Unavailable]
            assert await outcomes(store.read("g")) == [Unavailable]
            server.start()
            await store.append("g", 2, events(2), None)
            assert await values(store, "g") == [1, 2]
    assert "automatic recovery" in (data_dir / "postgres.log").read_text()


async def test_a_backup_restores_whole_and_only_into_an_empty_database(data_dir, blank, tmp_path):
    backup = tmp_path / "games.dump"
    with PrivatePostgres(data_dir) as server:
        async with open_database(server.url) as database:
            await database.migrate(SERVICE_TABLES)
            key = await server_key(database)
            await EventStore(database).append("g", 1, events(1), 5, listing("all"))
        server.dump(backup)
        with pytest.raises(PostgresError, match="already holds"):
            server.restore(backup)
        with pytest.raises(PostgresError, match="pg_dump failed"):
            server.dump(tmp_path / "absent" / "games.dump")
    cut = tmp_path / "cut.dump"
    cut.write_bytes(backup.read_bytes()[:-100])
    with PrivatePostgres(shutil.copytree(blank, tmp_path / "new")) as server:
        with pytest.raises(PostgresError, match="pg_restore failed"):
            server.restore(cut)
        server.restore(backup)
        async with open_database(server.url) as database:
            await database.migrate(SERVICE_TABLES)
            store = EventStore(database)
            assert await server_key(database) == key
            assert await store.due(5, 9) == await on_list(store, "all") == ["g"]
            await store.append("g", 2, events(2), None)
            assert await values(store, "g") == [1, 2]
        with pytest.raises(psycopg.IntegrityError, match="append-only"):
            sql(server.url, "DELETE FROM events")


def test_a_server_that_cannot_start_says_why(data_dir):
    (data_dir / "postgres" / "postgresql.auto.conf").write_text("max_connections = 'many'")
    with pytest.raises(PostgresError, match=r"did not start: .*configuration file"):
        PrivatePostgres(data_dir).__enter__()


def test_a_folder_of_another_major_version_asks_for_that_version(data_dir, monkeypatch):
    def fetched(major, account):
        raise PostgresError(f"asked for {major}")

    monkeypatch.setattr("citadels.cli.postgres.binaries._fetched", fetched)
    (data_dir / "postgres" / "PG_VERSION").write_text("99\n")
    with pytest.raises(PostgresError, match="asked for 99"):
        PrivatePostgres(data_dir).__enter__()


def test_an_unusable_or_mistyped_folder_is_refused_untouched(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(PostgresError, match=r"Cannot keep games in .*: Not a directory"):
        PrivatePostgres(tmp_path / "file" / "data").__enter__()
    with pytest.raises(PostgresError, match="no database in"):
        PrivatePostgres(tmp_path / "typo", attach=True, create=False).__enter__()
    assert list(tmp_path.iterdir()) == [tmp_path / "file"]
