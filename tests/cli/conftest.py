import asyncio
import os
import shlex
import sys
from dataclasses import dataclass

import pytest

from citadels.cli import main
from citadels.client import Client
from tests.client.tables import finished


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def home(server, tmp_path, monkeypatch):
    """A user who has no player yet, and whose commands go to the shared server."""
    for name in [*os.environ]:
        if name.startswith(("CITADELS_", "LC_")) or name in ("FORCE_COLOR", "NO_COLOR"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    monkeypatch.setenv("CITADELS_SERVER", server.address)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def citadels(home, monkeypatch, capsys):
    """Runs a command in this process, which saves the cost of starting one."""

    def run(line, typed=""):
        (keys := home / "typed").write_text(typed)
        monkeypatch.setattr(sys, "argv", ["citadels", *shlex.split(line)])
        before = os.dup(0)
        with keys.open() as file:
            os.dup2(file.fileno(), 0)
            monkeypatch.setattr(sys, "stdin", file)
            try:
                with pytest.raises(SystemExit) as ended:
                    main()
            finally:
                os.dup2(before, 0)
                os.close(before)
        return Outcome(ended.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def ended(server):
    """The last update of a finished public game, whose player's name looks like markup."""

    async def play():
        async with Client(server.address) as client:
            return await finished(client, "[red]Ada :smile:")

    return asyncio.run(play())
