"""Other people's databases: their defaults, their limits and their TLS."""

import asyncio
import contextlib
import json
import os
import signal
import subprocess
import tempfile
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import trustme
from psycopg.pq import PGconn, Ping
from sqlalchemy import text

from citadels.cli.postgres.system_user import SystemUser
from citadels.eventstore import EventStore, Heartbeat, NewEvent, Rejected, Unavailable
from citadels.eventstore.database import Lane
from tests.eventstore.samples import AT, events, listing, outcomes, values
from tests.postgres import free_port, fresh_database, listening, open_database, pgbouncer, sql
from tests.replicas import program
from tests.waiting import until

AWKWARD = {
    "default_transaction_isolation": "serializable",
    "synchronous_commit": "off",
    "statement_timeout": "1s",
    "lock_timeout": "1ms",
    "idle_in_transaction_session_timeout": "1ms",
    "idle_session_timeout": "1s",
    "DateStyle": "German",
    "TimeZone": "Asia/Kathmandu",
    "client_encoding": "LATIN1",
    "client_min_messages": "error",
    "bytea_output": "escape",
    "extra_float_digits": "-15",
    "standard_conforming_strings": "off",
    "IntervalStyle": "iso_8601",
    "log_error_verbosity": "verbose",
    "array_nulls": "off",
    "plan_cache_mode": "force_custom_plan",
}


def set_defaults(url, **defaults):
    for name, value in defaults.items():
        sql(url, f"ALTER DATABASE {urlsplit(url).path[1:]} SET {name} = '{value}'")


async def work_hard(database):
    await database.migrate()
    store, name = (
        EventStore(database),
        NewEvent(AT, 1, json.dumps("王\\", ensure_ascii=False).encode()),
    )
    await store.append("g", 1, [name], None, listing("all"))
    others = [store.reproject("g", 1, None, listing("all")) for _ in range(4)]
    await asyncio.gather(
        *others, *(store.postpone("g", 1) for _ in others), Heartbeat(database).beat()
    )
    await store.append("g", 2, events(2), None, follows=AT)
    assert await values(store, "g") == ["王\\", 2]
    assert [event.at for event in await store.read("g")] == [AT, AT]
    await database.execute(text("SELECT now()"))


async def test_awkward_defaults_are_overridden_or_do_no_harm(postgres_url, database_url):
    name = urlsplit(database_url).path[1:]
    sql(
        postgres_url, ";".join(f"ALTER DATABASE {name} SET {k} = '{v}'" for k, v in AWKWARD.items())
    )
    async with open_database(database_url) as database:
        await work_hard(database)
        show = text("SELECT current_setting('synchronous_commit'), pg_sleep(1.1)")
        assert (await database.execute(show, lane=Lane.APPENDS))[0][0] == "on"
        assert await database.execute(text("SHOW log_error_verbosity")) == [("terse",)]
        for value in [b"\\\x00\xff", None], 1 / 3, timedelta(days=1, seconds=2):
            assert await database.execute(text("SELECT :value"), {"value": value}) == [(value,)]


async def test_behind_a_pooler_a_harmful_default_is_named_with_its_cure(database_url):
    set_defaults(database_url, synchronous_commit="off")
    with pgbouncer(database_url) as url:
        async with open_database(url) as database:
            with pytest.raises(Unavailable, match="SET synchronous_commit = 'on'"):
                await database.migrate()


@pytest.mark.parametrize(
    ("defaults", "cause"),
    [
        ({"default_transaction_read_only": "on"}, "read-only"),
        ({"search_path": "absent"}, "no schema has been selected"),
    ],
)
async def test_a_default_that_cannot_be_overridden_is_named(defaults, cause, empty_database_url):
    set_defaults(empty_database_url, **defaults)
    async with open_database(empty_database_url) as database:
        with pytest.raises((Unavailable, Rejected), match=cause):
            await database.migrate()


async def test_an_encoding_that_cannot_hold_every_name_is_refused(postgres_url):
    with fresh_database(postgres_url, "template0 ENCODING 'LATIN1'") as url:
        async with open_database(url) as database:
            with pytest.raises(Unavailable, match="encoding LATIN1"):
                await database.migrate()
    with fresh_database(postgres_url, "template0 ENCODING 'SQL_ASCII'") as url:
        async with open_database(url) as database:
            await work_hard(database)


async def test_a_plain_role_works_in_its_own_schema_if_it_has_enough_connections(
    empty_database_url,
):
    role = f"role_{urlsplit(empty_database_url).path[1:]}"
    sql(empty_database_url, f"CREATE ROLE {role} LOGIN; CREATE SCHEMA games AUTHORIZATION {role}")
    url = empty_database_url.replace("citadels@", f"{role}@") + "&options=-csearch_path%3Dgames"
    async with open_database(url) as database:
        await work_hard(database)
        database.require_connections()
        [(most,)] = sql(url, "SELECT current_setting('max_connections')::integer")
        with pytest.raises(Unavailable, match=f"{most - 3} connections"):  # 3 are for superusers
            database.require_connections(most)
    schemas = "SELECT DISTINCT schemaname FROM pg_tables WHERE tableowner = %s"
    assert sql(empty_database_url, schemas, [role]) == [("games",)]

    sql(empty_database_url, f"ALTER ROLE {role} CONNECTION LIMIT 9")
    await until(
        lambda: (
            not sql(
                empty_database_url, "SELECT pid FROM pg_stat_activity WHERE usename = %s", [role]
            )
        )
    )
    async with open_database(url) as database:
        await database.migrate()
        with pytest.raises(Unavailable, match="9 connections, and a node needs 10"):
            database.require_connections()
        with pytest.raises(Unavailable, match="9 connections, and 3 nodes need 30"):
            database.require_connections(3)


async def test_a_connection_that_was_cut_while_idle_costs_no_call(store, database_url):
    await store.append("g", 1, events(1), None)
    await store.read("g")
    sql(
        database_url,
        "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity"
        " WHERE datname = current_database() AND application_name = 'citadels'",
    )
    await store.append("g", 2, events(2), None)
    assert await values(store, "g") == [1, 2]


async def test_stuck_reads_hold_up_no_append_or_beat_and_end_with_their_deadline(
    store, database, database_url
):
    blocked = "SELECT pid FROM pg_locks WHERE relation = 'feed'::regclass AND NOT granted"
    with psycopg.connect(database_url) as locker:
        locker.execute("LOCK TABLE feed")
        reads = asyncio.gather(outcomes(*(store.feed.read() for _ in range(50))))
        await until(lambda: len(sql(database_url, blocked)) == Lane.GENERAL.value)
        await asyncio.gather(store.append("g", 1, events(1), None), Heartbeat(database).beat())
        assert not reads.done()
        await database.close()
        assert set(*await reads) == {Unavailable}
        await until(lambda: not sql(database_url, blocked))


@contextlib.contextmanager
def tls_server(postgres_url, authority):
    """The URL of a PostgreSQL that takes only TLS, under a certificate for 127.0.0.1."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        data, port, account = Path(folder), free_port(), SystemUser.for_folder(Path(folder))
        account.give(data)
        options = {"cwd": "/", **account.process_options()}
        create = [
            program(postgres_url, "initdb"),
            "-D",
            data,
            "-U",
            "ann",
            "-E",
            "UTF8",
            "--no-sync",
        ]
        subprocess.run([*create, "--locale=C"], check=True, capture_output=True, **options)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
            data / "server.key"
        )
        (data / "server.key").chmod(0o600)
        os.chown(data / "server.key", *account)
        (data / "pg_hba.conf").write_text("hostssl all all 127.0.0.1/32 trust")
        serve = [
            program(postgres_url, "postgres"),
            "-D",
            data,
            "-h",
            "127.0.0.1",
            "-p",
            str(port),
            "-k",
            "",
        ]
        with listening([*serve, "-l", "--ssl_cert_file=server.key"], port, **options) as server:
            try:
                yield f"postgres://ann@127.0.0.1:{port}/postgres"
            finally:
                server.send_signal(signal.SIGQUIT)
                server.wait()


async def test_verify_full_trusts_the_systems_authorities_or_the_one_named(
    postgres_url, tmp_path, monkeypatch
):
    async def connect(url):
        async with open_database(url) as database:
            await database.migrate()

    authority, right, wrong = trustme.CA(), tmp_path / "right.pem", tmp_path / "wrong.pem"
    authority.cert_pem.write_to_path(right)
    trustme.CA().cert_pem.write_to_path(wrong)
    monkeypatch.setenv("HOME", str(tmp_path))
    with tls_server(postgres_url, authority) as url:
        await until(lambda: PGconn.ping(url.encode()) == Ping.OK)
        url += "?sslmode=verify-full"
        monkeypatch.setenv("SSL_CERT_FILE", str(wrong))
        with pytest.raises(Unavailable, match="certificate verify failed"):
            await connect(url)
        await connect(f"{url}&sslrootcert={right}")
        monkeypatch.setenv("SSL_CERT_FILE", str(right))
        await connect(url)
