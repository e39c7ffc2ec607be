"""Real servers for tests: `citadels serve` as a process, or a node in the test's own loop."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.postgres import fresh_database

CITADELS = [sys.executable, "-m", "citadels.cli"]
ROOMY = {
    f"CITADELS_{limit}": "1000000"
    for limit in (
        "GAMES_PER_PLAYER",
        "GAMES_PER_ADDRESS",
        "CREATIONS_PER_MINUTE",
        "IMPORTS_PER_MINUTE",
        "GUESSES_PER_MINUTE",
        "REVIEWS_PER_MINUTE",
        "HINTS_PER_MINUTE",
    )
}


@dataclass
class Server:
    address: str
    http_url: str
    process: subprocess.Popen
    log_file: Path
    database_url: str | None

    @property
    def port(self):
        return int(self.address.rpartition(":")[2])

    @property
    def http_port(self):
        return int(self.http_url.rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextlib.contextmanager
def serving(database_url, *flags, port=0, http_port=0, bot_pace=0, command=CITADELS):
    """Runs `citadels serve` for the length of the block. With no URL, give `--data-dir`."""
    flags = ["--port", port, "--http-port", http_port, "--bot-pace", bot_pace, *flags]
    if database_url:
        flags += ["--database-url", database_url]
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(
            [*command, "serve", *map(str, flags)],
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            env=os.environ | ROOMY,
        )
        with process:
            try:
                said = ""
                while not (found := re.search(r"Web +(\S+)\s+gRPC +(\S+)\n", said)):
                    line = process.stdout.readline()
                    assert line, f"The server did not start: {Path(log.name).read_text()}"
                    said += line
                yield Server(found[2], found[1], process, Path(log.name), database_url)
            finally:
                process.terminate()


@pytest.fixture(scope="session")
def server(postgres_url, migrated_template):
    """A server that many tests share, whose bots move at once."""
    with fresh_database(postgres_url, migrated_template) as url, serving(url) as running:
        yield running
        log = running.log_file.read_text()
        assert '"level": "error"' not in log, log
