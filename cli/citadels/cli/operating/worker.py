"""One of the processes of `citadels serve --workers`. Only its supervisor runs it."""

import asyncio
import signal
import socket
import sys
from collections.abc import AsyncIterator
from functools import partial

from prometheus_client import generate_latest

from citadels.cli.operating.database import run
from citadels.cli.operating.node_process import collect_garbage_rarely, stop_request, ticks
from citadels.eventstore import StoreError
from citadels.services.node.link import (
    Failed,
    Link,
    Message,
    Metrics,
    MetricsWanted,
    Serving,
    Start,
)
from citadels.services.node.run import run_node
from citadels.services.ports.sockets import CannotListen
from citadels.services.runtime import logs

_REPORT_SECONDS = 1
_METRICS_SECONDS = 5


async def _work(end: socket.socket) -> int:
    """Serves until a signal comes or the supervisor goes, and returns the exit status."""
    link = await Link.over(end)
    messages = link.messages()
    start = await anext(messages, None)
    if not isinstance(start, Start):
        return 1
    logs.configure(start.log_level, worker=start.number)
    listening = asyncio.create_task(_listen(link, messages))
    try:
        totals = partial(link.ask_for_metrics, _METRICS_SECONDS)
        async with run_node(start.settings, totals) as node:
            collect_garbage_rarely()
            async for _ in ticks(_REPORT_SECONDS, until=stop_request()):
                link.send(Serving(node.database_is_up()))
    except (StoreError, CannotListen) as error:
        link.send(Failed(str(error)))
        return 1
    finally:
        listening.cancel()
        await link.close()
    return 0


async def _listen(link: Link, messages: AsyncIterator[Message]) -> None:
    async for message in messages:
        if isinstance(message, MetricsWanted):
            link.send(Metrics(generate_latest()))
    # The supervisor has stopped or died. A node that serves drains, and one that starts just ends.
    signal.raise_signal(signal.SIGTERM)


if __name__ == "__main__":
    own_end = socket.socket(fileno=int(sys.argv[1]))
    own_end.set_inheritable(False)
    sys.exit(run(_work(own_end)))
