"""Copies of a private PostgreSQL: a real synchronous standby, and backups."""

import asyncio
import os
import shutil
import subprocess
import time
from pathlib import Path

from citadels.cli.postgres import PrivatePostgres
from tests.postgres import socket_path, sql


def program(url, name):
    """The path of a program that came with a database's server."""
    [(folder,)] = sql(url, "SELECT setting FROM pg_config WHERE name = 'BINDIR'")
    return Path(folder, name)


def configure(url, **settings):
    """Changes a server's settings, and returns once new sessions have them."""
    for name, value in settings.items():
        sql(url, f"ALTER SYSTEM SET {name} = '{value}'")
    [(loaded,)] = sql(url, "SELECT pg_conf_load_time()")
    sql(url, "SELECT pg_reload_conf()")
    while sql(url, "SELECT pg_conf_load_time()") == [(loaded,)]:
        time.sleep(0.01)


def standby_of(primary, folder, stack):
    """Starts a standby, without which the primary then acknowledges nothing."""
    shutil.rmtree(folder, ignore_errors=True)
    copy = [program(primary.url, "pg_basebackup"), "--dbname", primary.url, "--no-sync"]
    copy += ["--pgdata", folder / "postgres", "--checkpoint=fast", "--no-manifest"]
    subprocess.run(copy, check=True, env={"PATH": os.environ["PATH"]})
    (folder / "postgres" / "standby.signal").touch()
    source = f"host={Path(socket_path(primary.url)).parent} user=citadels"
    with (folder / "postgres" / "postgresql.auto.conf").open("a") as settings:
        settings.write(f"primary_conninfo = '{source}'\nsynchronous_standby_names = ''\n")
        settings.write("wal_retrieve_retry_interval = 50\n")
    standby = stack.enter_context(PrivatePostgres(folder))
    configure(primary.url, synchronous_standby_names="*")
    while sql(primary.url, "SELECT sync_state FROM pg_stat_replication") != [("sync",)]:
        time.sleep(0.01)
    return standby


def promote(standby):
    """Makes it a primary, with no standby of its own."""
    sql(standby.url, "SELECT pg_promote()")


async def back_up(url, file):
    dump = [program(url, "pg_dump"), "--format=custom", "--no-sync", "--file", file, url]
    await asyncio.to_thread(subprocess.run, dump, check=True)


async def restore(url, file):
    """Replaces any tables, in one transaction. It tries again if it deadlocks with a node."""
    command = [
        program(url, "pg_restore"),
        "--clean",
        "--if-exists",
        "--single-transaction",
        "--dbname",
        url,
        file,
    ]
    while (
        done := await asyncio.to_thread(subprocess.run, command, capture_output=True)
    ).returncode:
        assert b"deadlock" in done.stderr, done.stderr
