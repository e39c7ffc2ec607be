"""The node that a heavy caller calls."""

import asyncio
import gzip
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

import grpc
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.message import Message

from benchmarks.wires import Wires, bearer, in_batches
from citadels.client import Client
from citadels.v1.lobby_pb2 import CreatePlayerRequest

Work = Callable[[], Awaitable[Any]]


class Target(NamedTuple):
    """The node, a long game that has ended there, and the heavy caller's own player."""

    wires: Wires
    channel: grpc.aio.Channel
    http: str
    long_game: str
    client: Client

    def call(self, path: str, body: bytes, token: str = "", *, zipped: bool = False) -> Work:
        compression = grpc.Compression.Gzip if zipped else None
        send: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = self.channel.unary_unary(path)
        return partial(send, body, metadata=bearer(token), compression=compression)

    async def ask(self, call: str, request: Message, token: str = "") -> Any:
        """Makes a call, named as `SERVICE/CALL`, with no retry."""
        method = descriptor_pool.Default().FindMethodByName(f"citadels.v1.{call.replace('/', '.')}")
        answer = await self.call(f"/citadels.v1.{call}", request.SerializeToString(), token)()
        return message_factory.GetMessageClass(method.output_type).FromString(answer)

    async def guests(self, count: int) -> list[str]:
        """The tokens of new players."""
        request = CreatePlayerRequest(name="Guest")
        asked = (self.ask("LobbyService/CreatePlayer", request) for _ in range(count))
        return [made.token for made in await in_batches(asked)]

    async def send(self, request: bytes) -> None:
        """Writes to the HTTP port, and waits for the node to close the connection."""
        host, _, port = self.http.rpartition(":")
        reader, writer = await asyncio.open_connection(host, int(port))
        writer.write(request)
        try:
            await reader.read()
        finally:
            writer.close()

    def post(self, path: str, body: bytes, token: str = "", *, zipped: bool = False) -> Work:
        body = gzip.compress(body) if zipped else body
        head = [f"POST {path} HTTP/1.1", "host: node", "content-type: application/json"]
        head += ["connection: close", f"content-length: {len(body)}"]
        head += ["content-encoding: gzip"] * zipped + [f"authorization: Bearer {token}"] * bool(
            token
        )
        return partial(self.send, "\r\n".join([*head, "", ""]).encode() + body)
