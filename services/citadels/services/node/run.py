"""One node: its parts, put together, started and stopped."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from citadels.eventstore import Database, EventStore, Heartbeat, Hints, NatsHints, NotifyHints
from citadels.services.api.handlers import SERVICES, Handlers
from citadels.services.games import follower, streams, timekeeper
from citadels.services.games.access import Access
from citadels.services.games.creation import Creation
from citadels.services.games.invite_codes import Invites
from citadels.services.games.invite_rows import InviteRows
from citadels.services.games.registry import Games
from citadels.services.lobby import exhibition
from citadels.services.node.settings import Settings
from citadels.services.players import directory as players
from citadels.services.players.rows import PlayerRows
from citadels.services.ports import sockets
from citadels.services.ports.calls import Call
from citadels.services.ports.grpc_port import GrpcPort
from citadels.services.ports.http_port import HttpPort
from citadels.services.runtime import metrics
from citadels.services.runtime.heartbeat import Pulse
from citadels.services.runtime.logs import log
from citadels.services.runtime.pacing import Background, every
from citadels.services.runtime.server_key import server_key

_DRAIN_SECONDS = 5


@dataclass(frozen=True)
class Node:
    """A node that is running."""

    address: str
    http_url: str
    database_is_up: Callable[[], bool]


@asynccontextmanager
async def run_node(settings: Settings) -> AsyncIterator[Node]:
    """Serves for the length of the block, and then drains."""
    async with AsyncExitStack() as stack:
        database = Database(settings.database_url)
        stack.push_async_callback(database.close)
        hints: Hints = (
            NatsHints(settings.nats_url)
            if settings.nats_url
            else NotifyHints(database, settings.listen_url)
        )
        await database.migrate()
        heartbeat = Heartbeat(database)
        handlers = await _assemble(database, hints, heartbeat, settings)
        calls = [Call(m, handlers, settings) for service in SERVICES for m in service.methods]
        grpc_port, http_port = GrpcPort(calls, settings), HttpPort(calls, settings)

        async def set_health(serving: bool) -> None:
            serving = serving and not handlers.streams.closing
            http_port.set_health(serving)
            await grpc_port.set_health(serving)

        pulse = Pulse(heartbeat, set_health)
        await pulse.beat()
        _keep_going(stack, handlers, hints, pulse, settings)

        listener = stack.enter_context(
            sockets.listen(settings.host, settings.http_port, "--http-port")
        )
        port = await grpc_port.start(sockets.address(settings.host, settings.port))
        http_port.start(listener)
        await set_health(True)
        http_address = sockets.address(settings.host, listener.getsockname()[1])
        node = Node(
            sockets.address(settings.host, port),
            f"{'https' if settings.tls_cert else 'http'}://{http_address}",
            lambda: pulse.up,
        )
        log.info("serving", grpc=node.address, http=node.http_url)
        try:
            yield node
        finally:
            log.info("draining")
            handlers.streams.close()
            await set_health(False)
            await asyncio.gather(grpc_port.stop(_DRAIN_SECONDS), http_port.stop(_DRAIN_SECONDS))


async def _assemble(
    database: Database, hints: Hints, heartbeat: Heartbeat, settings: Settings
) -> Handlers:
    limits = settings.limits
    store = EventStore(database, hints, metrics.count_commit)
    games = Games(store, heartbeat.now, settings.timing, limits.cached_games)
    people = players.Players(PlayerRows(database), hints, limits)
    invites = Invites(InviteRows(database), limits.guesses_per_minute)
    creation = Creation(games, store, invites, await server_key(database), limits)
    open_streams = streams.Streams(store, people, limits)
    metrics.STREAMS.set_function(open_streams.__len__)
    metrics.CACHED_GAMES.set_function(games.live.__len__)
    return Handlers(store, games, people, Access(games, invites), creation, open_streams, limits)


def _keep_going(
    stack: AsyncExitStack, parts: Handlers, hints: Hints, pulse: Pulse, settings: Settings
) -> None:
    """Starts what a node does without being called."""
    background = Background()
    stack.push_async_callback(background.stop)
    keeper = timekeeper.Timekeeper(parts.games, parts.store, pulse, background)
    stack.callback(keeper.stop)
    others = follower.Follower(parts.games, parts.store, background)

    def hinted(key: str, revision: int) -> None:
        if key.startswith(players.HINT):
            parts.players.forget(key.removeprefix(players.HINT))
        else:
            others.hinted(key, revision)

    def reconnected() -> None:
        parts.players.forget_all()
        background.start(others.sweep())

    hints.listen(hinted, reconnected)
    background.start(hints.run())
    background.start(every(1, pulse.beat))
    background.start(every(timekeeper.POLL_SECONDS, keeper.poll))
    background.start(every(follower.SWEEP_SECONDS, others.sweep))
    background.start(every(streams.TICK_SECONDS, parts.streams.tick))
    background.start(every(players.TRUST_SECONDS, parts.players.age))
    if settings.exhibition:
        keep = partial(exhibition.keep_exhibition, parts.store, parts.creation)
        background.start(every(exhibition.CHECK_SECONDS, keep))
