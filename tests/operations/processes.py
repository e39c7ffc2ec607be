"""`citadels` commands as real processes, forked from one that has paid for the imports."""

import asyncio
import contextlib
import json
import multiprocessing
import os
import re
import sys
import tempfile
from pathlib import Path

import grpc
from prometheus_client.parser import text_string_to_metric_families

from citadels.cli import main
from tests.servers import ROOMY
from tests.services.callers import Caller, http
from tests.waiting import PATIENCE, until

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    [
        "alembic.command",
        "citadels.cli.operating.db",
        "citadels.cli.operating.serve",
        "citadels.services.node.maintenance",
        "citadels.services.node.run",
        "nats.aio.client",
        "sqlalchemy.dialects.postgresql.psycopg",
        "uvloop",
        __name__,
    ]
)


class Command:
    """Starts `citadels ARGUMENTS`, after calling `patch` in its process. `with` ends it."""

    def __init__(self, *arguments, env=None, patch=None):
        self._folder = tempfile.TemporaryDirectory()
        self._out, self._err = Path(self._folder.name, "out"), Path(self._folder.name, "err")
        self._out.touch()
        self._err.touch()
        ours = {name: value for name, value in os.environ.items() if "CITADELS_" not in name}
        settings = [*map(str, arguments)], ours | ROOMY | (env or {}), patch, self._out, self._err
        self.process = _forks.Process(target=_run, args=settings, daemon=True)
        self.process.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.join(PATIENCE)
        self.process.kill()
        self._folder.cleanup()

    @property
    def out(self):
        return self._out.read_text()

    @property
    def err(self):
        return self._err.read_text()

    async def exited(self):
        await until(lambda: self.process.exitcode is not None)
        return self.process.exitcode


class Node(Command):
    """`citadels serve` on free ports. With no URL, give `--data-dir`."""

    def __init__(self, database_url, *flags, **options):
        database = ["--database-url", database_url] if database_url else []
        ports = "--port", 0, "--http-port", 0
        super().__init__("serve", *ports, "--bot-pace", 0, *database, *flags, **options)

    async def ready(self):
        def welcome():
            assert self.process.is_alive(), f"The node did not start: {self.err}"
            return re.search(r"Web +(\S+:(\d+))\s+gRPC +(\S+:(\d+))\n", self.out)

        self.http_url, self.http_port, self.address, self.port = (await until(welcome)).groups()
        return self

    def calling(self):
        return calling(self.address)

    @property
    def logs(self):
        return [json.loads(line) for line in self.err.splitlines()]

    @property
    def errors(self):
        return [entry for entry in self.logs if entry["level"] == "error"]

    async def metric(self, name, **labels):
        _, text = await get(f"{self.http_url}/metrics")
        return sum(
            sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )


@contextlib.asynccontextmanager
async def running(database_url, *flags, **options):
    """A node and a caller of it, for the length of the block."""
    with Node(database_url, *flags, **options) as node:
        await node.ready()
        async with node.calling() as anyone:
            yield node, anyone
        node.process.terminate()
        await node.exited()  # without blocking the loop, which may hold the node's relay


@contextlib.asynccontextmanager
async def calling(address):
    async with grpc.aio.insecure_channel(address) as channel:
        yield Caller(channel)


async def get(url, context=None):
    """A page's status and text."""
    with await asyncio.to_thread(http, url, context=context) as reply:
        return reply.status, reply.read().decode()


async def succeeds(*arguments, **options):
    """What a command printed."""
    with Command(*arguments, **options) as command:
        assert (await command.exited(), command.err) == (0, "")
        return command.out


async def fails(*arguments, status=1, **options):
    """The one line with which a command gave up."""
    with Command(*arguments, **options) as command:
        assert await command.exited() == status, command.err
        assert re.fullmatch(r"citadels: .+\.\n", command.err), command.err
        return command.err


def _run(arguments, environment, patch, out, err):
    for number, path in (1, out), (2, err):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), number)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["citadels", *arguments]
    if patch:
        patch()
    main()
