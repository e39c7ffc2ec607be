"""What a move costs when its players fall on four workers, or on four nodes behind the proxy."""

import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from benchmarks.figures import Figure
from benchmarks.loads import Playing
from benchmarks.matches import lay_watched
from benchmarks.meter import Usage
from benchmarks.rig import ROOT, Rig, Server, nats_server, program
from benchmarks.rounds import usual
from benchmarks.scripts import script
from benchmarks.wires import Wires, in_batches

_NODES = 4
_GAMES, _WARM_UP, _MOVES = 50, 3000, 2000
_ROUNDS = 3

Site = Callable[[Rig], AbstractContextManager[Sequence[Server]]]  # clients call the first


class _Cost(NamedTuple):
    """Of one move."""

    usage: Usage
    commits: float
    reads: float


@contextmanager
def _one(rig: Rig) -> Iterator[Sequence[Server]]:
    with rig.node() as node:
        yield [node]


@contextmanager
def _workers(rig: Rig) -> Iterator[Sequence[Server]]:
    with rig.node(f"--workers={_NODES}") as supervisor:
        yield [supervisor]


@contextmanager
def _proxied(rig: Rig) -> Iterator[Sequence[Server]]:
    """As in docker-compose.yml, with NATS. The proxy's own CPU is not counted."""
    with ExitStack() as stack:
        url, nats = stack.enter_context(nats_server())
        first, *rest = [stack.enter_context(rig.node(f"--nats-url={url}")) for _ in range(_NODES)]
        address = stack.enter_context(_haproxy([first, *rest]))
        yield [replace(first, address=address, beside=(nats, *(x.process for x in rest))), *rest]


SITES: dict[str, tuple[Site, str, float, float | None]] = {
    "workers": (_workers, "on four workers", 2.5, 3),
    "proxied": (_proxied, "on four nodes behind the proxy", 1.3, None),
}


async def measure(rig: Rig, rounds: int = _ROUNDS) -> list[Figure]:
    alone: list[_Cost] = []
    costs: dict[str, list[_Cost]] = {name: [] for name in SITES}
    for _ in range(rounds):
        alone.append(await _cost(rig, _one))
        for name, (site, *_) in SITES.items():
            costs[name].append(await _cost(rig, site))
    figures = _details("one_node", "on one node", alone)
    for name, (_, where, most, most_postgres) in SITES.items():
        pairs = [(one.usage, other.usage) for one, other in zip(costs[name], alone, strict=True)]
        cpu = [one.cpu / other.cpu for one, other in pairs]
        postgres = [one.postgres / other.postgres for one, other in pairs]
        load = [one.load / other.load for one, other in pairs]
        figures += [
            usual(f"{name}_vs_one", f"A move's CPU {where}, over that on one node", cpu, "×", most),
            usual(
                f"{name}_postgres_vs_one", "PostgreSQL's, likewise", postgres, "×", most_postgres
            ),
            usual(f"{name}_load_vs_one", "The load's own, for the same work", load, "×"),
            *_details(name, where, costs[name]),
        ]
    return figures


def _details(name: str, where: str, costs: Sequence[_Cost]) -> list[Figure]:
    samples = {
        ("server_ms", "The nodes' CPU", "ms"): [1000 * one.usage.server for one in costs],
        ("postgres_ms", "PostgreSQL's CPU", "ms"): [1000 * one.usage.postgres for one in costs],
        ("commits", "Commits", ""): [one.commits for one in costs],
        ("reads", "Reads of others' events", ""): [one.reads for one in costs],
    }
    return [
        usual(f"{name}_{key}", f"{label} for a move {where}", values, unit).as_detail()
        for (key, label, unit), values in samples.items()
    ]


async def _cost(rig: Rig, site: Site) -> _Cost:
    with site(rig) as servers:

        def counts() -> list[float]:
            names = "citadels_commit_seconds_count", "citadels_catch_ups_total"
            return [sum(server.metric(name) for server in servers) for name in names]

        async with Wires(servers[0].address) as wires:
            matches = await in_batches(lay_watched(wires, script(n)) for n in range(_GAMES))
            await Playing(servers[0], matches, _WARM_UP)()
            before = counts()
            with rig.profiled(servers[0]):
                usage = await Playing(servers[0], matches, _MOVES)()
            return _Cost(usage, *((x - y) / _MOVES for x, y in zip(counts(), before, strict=True)))


@contextmanager
def _haproxy(nodes: Sequence[Server]) -> Iterator[str]:
    """Runs deploy/haproxy.cfg, with a `server` line for each node, and yields its gRPC address."""
    shipped = re.sub(r".*server node2.*\n", "", (ROOT / "deploy" / "haproxy.cfg").read_text())
    settings = {"GRPC_BIND": _free_address(), "HTTP_BIND": _free_address()}
    for number, node in enumerate(nodes):
        host, _, port = node.address.rpartition(":")
        settings[f"NODE{number}_HOST"], settings[f"NODE{number}_GRPC_PORT"] = host, port
        settings[f"NODE{number}_HTTP_PORT"] = node.http.rpartition(":")[2]

    def for_each_node(line: re.Match[str]) -> str:
        return "".join(re.sub(r"(?i)(?<=node)1", str(n), line[0]) for n in range(len(nodes)))

    with tempfile.NamedTemporaryFile("w") as config:
        config.write(re.sub(r".*server node1.*\n", for_each_node, shipped))
        config.flush()
        command = [program("haproxy"), "-db", "-q", "-f", config.name]
        with subprocess.Popen(command, env=os.environ | settings) as proxy:
            try:
                while not _listens(settings["GRPC_BIND"]):
                    if proxy.poll() is not None:
                        raise ChildProcessError("haproxy did not start.")
                    time.sleep(0.05)
                yield settings["GRPC_BIND"]
            finally:
                proxy.kill()


def _free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"127.0.0.1:{free.getsockname()[1]}"


def _listens(address: str) -> bool:
    host, _, port = address.rpartition(":")
    with suppress(ConnectionRefusedError), socket.create_connection((host, int(port))):
        return True
    return False
