"""Two nodes on one database, bare or in the shape that docker-compose.yml gives them."""

import asyncio
import contextlib
import os
from pathlib import Path
from typing import NamedTuple

from tests.operations.patches import never_sweep
from tests.operations.processes import Node
from tests.postgres import free_port, listening, nats_server, pgbouncer
from tests.programs import require

HAPROXY_CONFIG = Path(__file__).parents[2] / "deploy" / "haproxy.cfg"


class Proxy(NamedTuple):
    address: str
    http_url: str


@contextlib.asynccontextmanager
async def two_nodes(url, *flags, pooled=False):
    """They start together. If `pooled`, they go through PgBouncer and hint by NATS."""
    with contextlib.ExitStack() as stack:
        if pooled:
            url = stack.enter_context(pgbouncer(url))
            flags += ("--nats-url", stack.enter_context(nats_server()))
        nodes = [stack.enter_context(Node(url, *flags, patch=never_sweep)) for _ in range(2)]
        yield await asyncio.gather(*(node.ready() for node in nodes))
        assert [error for node in nodes for error in node.errors] == []


@contextlib.contextmanager
def haproxy(nodes):
    port, http_port = free_port(), free_port()
    settings = {"GRPC_BIND": f"127.0.0.1:{port}", "HTTP_BIND": f"127.0.0.1:{http_port}"}
    for number, node in enumerate(nodes, 1):
        settings[f"NODE{number}_HOST"] = "127.0.0.1"
        settings[f"NODE{number}_GRPC_PORT"] = node.port
        settings[f"NODE{number}_HTTP_PORT"] = node.http_port
    command = [require("haproxy"), "-db", "-f", HAPROXY_CONFIG]
    with listening(command, http_port, env=os.environ | settings):
        yield Proxy(settings["GRPC_BIND"], f"http://{settings['HTTP_BIND']}")
