"""Starts a node, and drains it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from citadels.eventstore import Database, Hints, NatsHints, NotifyHints
from citadels.services.games.streams import Streams
from citadels.services.node.assembly import assemble
from citadels.services.node.running import Node, site_of
from citadels.services.node.settings import Settings
from citadels.services.node.upgrade import upgrade
from citadels.services.players.tokens import Tokens
from citadels.services.ports import sockets
from citadels.services.ports.calls import calls_of
from citadels.services.ports.grpc_port import GrpcPort
from citadels.services.ports.http_port import HttpPort
from citadels.services.runtime import metrics
from citadels.services.runtime.background import Background
from citadels.services.runtime.heartbeat import BEAT_SECONDS, DatabaseHeartbeat
from citadels.services.runtime.logs import log
from citadels.services.runtime.rates import Meter

_DRAIN_SECONDS = 5


@asynccontextmanager
async def run_node(
    settings: Settings, report: Callable[[], Awaitable[bytes]] = metrics.report
) -> AsyncIterator[Node]:
    """Serves for the length of the block, and then drains. `report` answers at /metrics."""
    async with AsyncExitStack() as stack:
        database = Database(settings.database_url)
        stack.push_async_callback(database.close)
        hints: Hints = (
            NatsHints(settings.nats_url)
            if settings.nats_url
            else NotifyHints(database, settings.listen_url)
        )
        await upgrade(database, log.info)
        database.require_connections(settings.workers)
        heartbeat, background = DatabaseHeartbeat(database), Background()
        stack.push_async_callback(background.stop)
        await heartbeat.beat()
        listener = stack.enter_context(
            sockets.listen(
                settings.host, settings.http_port, "--http-port", shared=settings.workers > 1
            )
        )
        site = site_of(settings, listener.getsockname()[1])
        parts, services = await assemble(settings, site, database, hints, heartbeat, background)
        calls = calls_of(services, parts[Tokens], parts[Meter], settings, site)
        grpc_port, streams = GrpcPort(calls, settings), parts[Streams]
        http_port = HttpPort([one for one in calls if not one.listens], settings, site, report)

        async def report_health() -> None:
            serving = heartbeat.up and not streams.closing
            http_port.set_health(serving)
            await grpc_port.set_health(serving)

        heartbeat.turned.subscribe(lambda _: background.start(report_health()))
        background.every(BEAT_SECONDS, heartbeat.beat)
        background.start(hints.run())

        port = await grpc_port.start(sockets.address(settings.host, settings.port))
        http_port.start(listener)
        await report_health()
        node = Node.at(settings, port, listener.getsockname()[1], lambda: heartbeat.up)
        log.info("serving", grpc=node.address, http=node.http_url)
        try:
            yield node
        finally:
            log.info("draining")
            streams.close()
            await report_health()
            await asyncio.gather(grpc_port.stop(_DRAIN_SECONDS), http_port.stop(_DRAIN_SECONDS))
