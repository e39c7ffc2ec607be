"""The load's connections and streams. They count messages, and spend nothing on reading them."""

import asyncio
import time
from collections.abc import Awaitable, Iterable
from itertools import islice
from typing import Any, Self, TypeVar

import grpc

from benchmarks.rig import Miscount
from citadels.v1 import game_pb2

T = TypeVar("T")

UPDATE_TAG = b"\n"  # how a response that holds an update begins, and a heartbeat does not

# Channels to one address would share a socket, and a server would write to them all at once.
_OPTIONS = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
_AT_ONCE = 50


class Connection:
    """A socket of its own."""

    def __init__(self, address: str, *options: tuple[str, int]) -> None:
        self.channel = grpc.aio.insecure_channel(address, [*_OPTIONS, *options])
        self.make_move: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes]
        self.make_move = self.channel.unary_unary("/citadels.v1.GameService/MakeMove")
        self.watch_game: grpc.aio.UnaryStreamMultiCallable[bytes, bytes]
        self.watch_game = self.channel.unary_stream("/citadels.v1.GameService/WatchGame")
        self.replay_game: grpc.aio.UnaryStreamMultiCallable[bytes, bytes]
        self.replay_game = self.channel.unary_stream("/citadels.v1.ReplayService/ReplayGame")


class Wires:
    """Makes connections to one server, and closes them with their streams when its block ends."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._connections: list[Connection] = []

    def connect(self, *options: tuple[str, int]) -> Connection:
        self._connections.append(Connection(self._address, *options))
        return self._connections[-1]

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for connection in self._connections:
            await connection.channel.close()


class Stream:
    """A `WatchGame` call on a game that is at `revision`."""

    def __init__(self, connection: Connection, token: str, game_id: str, revision: int) -> None:
        self.token = token
        self.revision = revision - 1
        self.sizes: list[int] = []
        self.arrived = 0.0
        self._changed = asyncio.Event()
        request = game_pb2.WatchGameRequest(game_id=game_id).SerializeToString()
        call = connection.watch_game(request, metadata=bearer(token, game_id))
        self._reader = asyncio.create_task(self._read(call))
        self._reader.add_done_callback(lambda _: self._changed.set())

    async def reach(self, revision: int) -> None:
        """Returns once that revision's update has come."""
        while self.revision < revision:
            if self._reader.done():
                self._reader.result()
                raise Miscount(f"A stream ended at revision {self.revision}, before {revision}.")
            self._changed.clear()
            await self._changed.wait()

    async def _read(self, call: "grpc.aio.UnaryStreamCall[bytes, bytes]") -> None:
        async for message in call:
            if message.startswith(UPDATE_TAG):
                self.arrived = time.perf_counter()
                self.revision += 1
                self.sizes.append(len(message))
                self._changed.set()


def bearer(token: str, game_id: str = "") -> Any:
    """The headers that our clients send."""
    headers = {"authorization": token and f"Bearer {token}", "citadels-game": game_id}
    return tuple((name, value) for name, value in headers.items() if value)


async def in_batches(work: Iterable[Awaitable[T]]) -> list[T]:
    """The results in order, with only some of the work under way at a time."""
    results: list[T] = []
    waiting = iter(work)
    while batch := list(islice(waiting, _AT_ONCE)):
        results += await asyncio.gather(*batch)
    return results
