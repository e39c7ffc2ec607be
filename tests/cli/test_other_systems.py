"""What Windows and macOS lack, taken away on Linux."""

import resource
import subprocess
import sys
from types import SimpleNamespace

import pytest

from citadels.cli.operating import serve
from tests.servers import CITADELS

LIKE_WINDOWS = [
    sys.executable,
    "-c",
    """
import sys
sys.modules.update(dict.fromkeys("resource uvloop fcntl pwd grp termios tty pty".split()))
import os, signal
del signal.SIGHUP, signal.SIGQUIT, os.geteuid, os.getegid
from citadels.cli import main
main()
""",
]


def run(*arguments):
    return subprocess.run([*LIKE_WINDOWS, *arguments], capture_output=True, text=True)


def test_clients_and_bots_work_without_unix(server):
    assert "simulate" in run("--help").stdout  # it loads every command
    played = run("demo", "--server", server.address, "--players", "2")
    assert played.returncode == 0, played.stderr


@pytest.mark.parametrize("line", ["serve", "db check", "db migrate --database-url postgres://db"])
def test_the_server_points_windows_to_wsl_or_docker(citadels, monkeypatch, line):
    monkeypatch.setattr("citadels.cli.operating.database.sys", SimpleNamespace(platform="win32"))
    refused = citadels(line)
    assert refused.status == 1
    assert "WSL or Docker" in refused.err


def test_the_limit_on_files_is_raised_where_an_unlimited_one_is_refused(monkeypatch):
    limits = [256, resource.RLIM_INFINITY]

    def like_macos(_, wanted):
        if not 0 < wanted[0] <= 61_440:
            raise ValueError("current limit exceeds maximum limit")
        limits[:] = wanted

    monkeypatch.setattr(resource, "getrlimit", lambda _: tuple(limits))
    monkeypatch.setattr(resource, "setrlimit", like_macos)
    serve._allow_many_sockets()
    assert limits == [10_240, resource.RLIM_INFINITY]


def test_a_name_survives_a_pipe_whose_code_page_lacks_it(home, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    subprocess.run([*CITADELS, "play", "--name", "小明", "--private"], input=b"", check=True)
    assert "小明" in subprocess.check_output([*CITADELS, "player", "show"]).decode()
