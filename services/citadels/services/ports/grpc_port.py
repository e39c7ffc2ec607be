"""The gRPC port, with health and reflection."""

from collections.abc import Sequence
from contextlib import aclosing
from typing import NoReturn
from urllib.parse import unquote

import grpc
from google.rpc import status_pb2
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from citadels.services.node.settings import Settings
from citadels.services.ports.calls import REASON_TRAILER, Call, Peer, transport_limit
from citadels.services.ports.reflection import add_reflection

Context = grpc.aio.ServicerContext[bytes, bytes]


class GrpcPort:
    def __init__(self, calls: Sequence[Call], settings: Settings) -> None:
        self._settings = settings
        self._services = sorted({call.service for call in calls})
        self._server = grpc.aio.server(
            options=[
                ("grpc.so_reuseport", 0),  # or a second server binds a busy port in silence
                ("grpc.max_receive_message_length", transport_limit(settings.limits)),
                # Frees the streams of clients that vanished, and lets clients ping as they like.
                ("grpc.keepalive_time_ms", 60_000),
                ("grpc.keepalive_permit_without_calls", 1),
                ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
                # By default, part of a burst of over 1,000 calls is cancelled, as after a restart.
                ("grpc.server.max_pending_requests", 50_000),
                ("grpc.server.max_pending_requests_hard_limit", 100_000),
            ]
        )
        for service in self._services:
            handlers = {call.name: _handler(call) for call in calls if call.service == service}
            self._server.add_registered_method_handlers(service, handlers)
        self._health = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        add_reflection(self._server, [*self._services, health.SERVICE_NAME])

    async def start(self, address: str) -> int:
        """Listens, and returns the port's number."""
        cert, key = self._settings.tls_cert, self._settings.tls_key
        if cert and key:
            credentials = grpc.ssl_server_credentials([(key.read_bytes(), cert.read_bytes())])
            port = self._server.add_secure_port(address, credentials)
        else:
            port = self._server.add_insecure_port(address)
        await self._server.start()
        return port

    async def set_health(self, serving: bool) -> None:
        statuses = health_pb2.HealthCheckResponse
        for service in "", *self._services:
            await self._health.set(service, statuses.SERVING if serving else statuses.NOT_SERVING)

    async def stop(self, grace: float) -> None:
        await self._server.stop(grace)


def _handler(call: Call) -> "grpc.RpcMethodHandler[bytes, bytes]":
    async def answer(body: bytes, context: Context) -> bytes:
        try:
            return await call.answer(body, context.invocation_metadata() or (), _peer(context))
        except Exception as error:
            await _abort(context, call, error)

    async def stream(body: bytes, context: Context) -> None:
        try:
            responses = await call.stream(body, context.invocation_metadata() or (), _peer(context))
            async with aclosing(responses):
                async for response in responses:
                    try:
                        await context.write(response)
                    except grpc.aio.BaseError:  # the client has gone
                        return
        except Exception as error:
            await _abort(context, call, error)

    if call.streams:
        return grpc.unary_stream_rpc_method_handler(stream)
    return grpc.unary_unary_rpc_method_handler(answer)


def _peer(context: Context) -> Peer:
    return lambda: unquote(context.peer().partition(":")[2])  # "ipv6:%5B::1%5D:1234"


async def _abort(context: Context, call: Call, error: Exception) -> NoReturn:
    code, sentence, info = call.failure(error)
    status = status_pb2.Status(code=code.value[0], message=sentence)
    status.details.add().Pack(info)
    trailers = (
        ("grpc-status-details-bin", status.SerializeToString()),
        (REASON_TRAILER, info.reason),
    )
    await context.abort(code, sentence, trailers)
