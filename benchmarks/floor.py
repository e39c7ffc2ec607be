"""The least that `grpc.aio` can do: a server with no game or database, that plays back a tape.

It answers each move, and sends each watcher a ready-made message of the size that ours sent.
"""

import asyncio
import sys
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import grpc
import msgspec
import uvloop

from benchmarks.matches import Match, Player
from benchmarks.rig import Server, serving
from benchmarks.wires import UPDATE_TAG, Wires
from citadels.cli.operating.node_process import collect_garbage_rarely
from citadels.v1 import game_pb2

Context = grpc.aio.ServicerContext[bytes, bytes]


class Tape(msgspec.Struct):
    """The sizes of what one game's clients were sent: replies, and updates by watcher's token."""

    replies: list[int]
    updates: dict[str, list[int]]
    ends: bool


@asynccontextmanager
async def replayed(played: Sequence[Match]) -> AsyncIterator[tuple[Server, Wires, list[Match]]]:
    """A bare server, and the matches as far as they went: back at their start, and unwatched."""
    tapes = {
        match.game_id: Tape(
            match.reply_sizes,
            {stream.token: stream.sizes for stream in match.seats + match.spectators},
            match.over,
        )
        for match in played
    }
    with tempfile.NamedTemporaryFile() as file:
        file.write(msgspec.json.encode(tapes))
        file.flush()
        with serving(["benchmarks.floor", file.name]) as server:
            async with Wires(server.address) as wires:
                yield server, wires, [_rewound(match, wires) for match in played]


def _rewound(match: Match, wires: Wires) -> Match:
    players = [Player(wires.connect(), player.token) for player in match.players]
    return replace(match, script=match.script.first(match.made), players=players, made=0)


@cache
def _message(size: int) -> bytes:
    return UPDATE_TAG * size


class _Playback:
    def __init__(self, tape: Tape) -> None:
        self._replies = [*map(_message, tape.replies)]
        self._updates = {token: [*map(_message, sizes)] for token, sizes in tape.updates.items()}
        self._ends = tape.ends
        self._made = 0
        self._waiters: list[asyncio.Future[None]] = []

    def move(self) -> bytes:
        self._made += 1
        for waiter in self._waiters:
            waiter.set_result(None)
        self._waiters.clear()
        return self._replies[self._made - 1]

    async def watch(self, token: str, context: Context) -> None:
        loop = asyncio.get_running_loop()
        for made, message in enumerate(self._updates[token]):
            if made > self._made:
                self._waiters.append(waiter := loop.create_future())
                await waiter
            await context.write(message)
        if not self._ends:  # ours did not pay for ending the stream
            await loop.create_future()


async def _serve(tapes: dict[str, Tape]) -> None:
    games = {game_id: _Playback(tape) for game_id, tape in tapes.items()}

    async def make_move(body: bytes, context: Context) -> bytes:
        return games[game_pb2.MakeMoveRequest.FromString(body).game_id].move()

    async def watch_game(body: bytes, context: Context) -> None:
        headers = dict(context.invocation_metadata() or ())
        token = str(headers.get("authorization", "")).removeprefix("Bearer ")
        await games[game_pb2.WatchGameRequest.FromString(body).game_id].watch(token, context)

    handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
        "MakeMove": grpc.unary_unary_rpc_method_handler(make_move),
        "WatchGame": grpc.unary_stream_rpc_method_handler(watch_game),
    }
    server = grpc.aio.server()
    server.add_registered_method_handlers("citadels.v1.GameService", handlers)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    collect_garbage_rarely()
    print(f"gRPC 127.0.0.1:{port}", flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(_serve(msgspec.json.decode(Path(sys.argv[1]).read_bytes(), type=dict[str, Tape])))
