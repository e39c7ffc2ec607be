"""What the parts run on: a durable PostgreSQL, and servers in processes of their own."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, LiteralString
from urllib.request import ProxyHandler, build_opener

import psutil
import psycopg

from benchmarks.meter import Meter
from citadels.cli.postgres import PrivatePostgres
from citadels.services.runtime.limits import TABLE

ROOT = Path(__file__).parent.parent


class Miscount(Exception):
    """The work that was done is not the work that was counted."""


class MissingProgram(Exception):
    """A part needs a program that is not installed."""


def program(name: str) -> str:
    if path := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
        return path
    raise MissingProgram(f"it needs {name}")


@dataclass(frozen=True)
class Server:
    address: str
    process: psutil.Process
    postgres: psutil.Process | None
    http: str = ""  # HOST:PORT
    beside: tuple[psutil.Process, ...] = ()  # whose CPU counts as its own

    def meter(self) -> Meter:
        return Meter(self.process, self.postgres, *self.beside)

    def metrics(self) -> str:
        with build_opener(ProxyHandler({})).open(f"http://{self.http}/metrics") as page:
            return str(page.read().decode())

    def metric(self, name: str) -> float:
        """The sum of a metric's samples."""
        return sum(map(float, re.findall(rf"^{name}\b\S* (\S+)", self.metrics(), re.MULTILINE)))

    def memory(self) -> int:
        """Resident bytes."""
        return self.process.memory_info().rss


@dataclass(frozen=True)
class Rig:
    cluster: PrivatePostgres
    quick: bool = False
    peer: str = ""
    profiler: str = ""

    @property
    def url(self) -> str:
        """The database that `fresh_database` makes."""
        return f"{self.cluster.url}&dbname=bench"

    @property
    def postgres(self) -> psutil.Process:
        record = self.cluster.data_dir / "postgres" / "postmaster.pid"
        return psutil.Process(int(record.read_text().split()[0]))

    def sql(self, statement: LiteralString, *values: object) -> Any:
        """Runs a statement, and returns its first value if it has one."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(statement, values or None)
            row = cursor.fetchone() if cursor.description else None
            return row[0] if row else None

    @contextmanager
    def fresh_database(self) -> Iterator[None]:
        with psycopg.connect(self.cluster.url, autocommit=True) as connection:
            connection.execute("CREATE DATABASE bench")
            try:
                yield
            finally:
                connection.execute("DROP DATABASE bench WITH (FORCE)")

    @contextmanager
    def node(self, *more: str, raised_limits: bool = True) -> Iterator[Server]:
        """`citadels serve`, as it comes but for its limits on one caller."""
        flags = ["--port=0", "--http-port=0", "--log-level=warning", f"--database-url={self.url}"]
        if raised_limits:
            flags.append("--limit=" + ",".join(f"{name}-per-player={10**9}" for name in TABLE))
        with serving(["citadels.cli", "serve", *flags, *more], self.postgres) as server:
            yield server

    @contextmanager
    def profiled(self, server: Server) -> Iterator[None]:
        """Runs the profiler, if there is one, on the server for the length of the block."""
        if not self.profiler:
            yield
            return
        command = shlex.split(self.profiler.replace("{pid}", str(server.process.pid)))
        with subprocess.Popen(command, stdout=sys.stderr) as profiler:
            try:
                yield
            finally:
                profiler.send_signal(signal.SIGINT)


@contextmanager
def serving(module: Sequence[str], postgres: psutil.Process | None = None) -> Iterator[Server]:
    """Runs a Python module that prints `gRPC HOST:PORT` once it listens."""
    # The user's settings could point a node at a real site's database or NATS.
    plain = {name: value for name, value in os.environ.items() if not name.startswith("CITADELS_")}
    plain.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")  # for the bare server, as ours sets it
    command = [sys.executable, "-m", *module]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT, env=plain) as child:
        try:
            http = ""
            for line in child.stdout or ():
                http = http or line.partition("http://")[2].strip()
                if found := re.fullmatch(r"\s*gRPC +(\S+)\n", line):
                    yield Server(found[1], psutil.Process(child.pid), postgres, http)
                    return
            raise ChildProcessError(f"{module[0]} did not start.")
        finally:
            family = psutil.Process(child.pid).children() if child.poll() is None else []
            child.kill()
            for process in family:  # workers would otherwise drain beside the next round
                with suppress(psutil.NoSuchProcess):
                    process.kill()


@contextmanager
def nats_server() -> Iterator[tuple[str, psutil.Process]]:
    command = [program("nats-server"), "--addr=127.0.0.1", "--port=-1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr or ():
                if found := re.search(r"client connections on (\S+)", line):
                    yield f"nats://{found[1]}", psutil.Process(server.pid)
                    return
            raise ChildProcessError("nats-server did not start.")
        finally:
            server.kill()
