"""What Windows and macOS lack, taken away on Linux."""

import resource
import subprocess
import sys

from citadels.cli.operating import serve
from citadels.client import Client
from citadels.v1.table_pb2 import END_REASON_FINISHED
from tests.client.tables import finished
from tests.servers import serving

LIKE_WINDOWS = [
    sys.executable,
    "-c",
    """
import sys
sys.modules.update(dict.fromkeys("resource uvloop fcntl pwd grp termios tty pty".split()))
import asyncio, os, signal
del signal.SIGHUP, signal.SIGQUIT, os.geteuid, os.getegid
del asyncio.SelectorEventLoop.add_signal_handler
from citadels.cli import main
main()
""",
]


def run(*arguments):
    return subprocess.run([*LIKE_WINDOWS, *arguments], capture_output=True, text=True)


async def test_everything_but_the_private_database_works_without_unix(database_url, tmp_path):
    assert "simulate" in run("--help").stdout  # it loads every command
    migrated = run("db", "migrate", "--database-url", database_url)
    assert migrated.returncode == 0, migrated.stderr
    with serving(database_url, command=LIKE_WINDOWS) as node:
        async with Client(node.address) as client:
            assert (await finished(client, "Ada")).game.end_reason == END_REASON_FINISHED
    assert node.process.returncode == 0
    private = run("db", "migrate", "--data-dir", tmp_path)
    assert private.stderr.startswith("citadels: The private database does not run on Windows.")


def test_the_limit_on_files_is_raised_where_an_unlimited_one_is_refused(monkeypatch):
    limits = [256, resource.RLIM_INFINITY]

    def like_macos(_, wanted):
        if not 0 < wanted[0] <= 61_440:
            raise ValueError("current limit exceeds maximum limit")
        limits[:] = wanted

    monkeypatch.setattr(resource, "getrlimit", lambda _: tuple(limits))
    monkeypatch.setattr(resource, "setrlimit", like_macos)
    serve._allow_many_sockets()
    assert limits == [32_768, resource.RLIM_INFINITY]
