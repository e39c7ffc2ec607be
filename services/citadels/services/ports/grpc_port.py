"""The gRPC port, with health and reflection."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing, suppress
from functools import partial
from typing import Any, NoReturn
from urllib.parse import unquote, urlsplit

import grpc
from google.rpc import status_pb2
from grpc_health.v1 import health, health_pb2

from citadels.services.ports import reflection, sockets
from citadels.services.ports.calls import REASON_TRAILER, Call, transport_limit
from citadels.services.ports.certificate import Certificate
from citadels.services.ports.failures import Failure
from citadels.services.ports.settings import PortSettings
from citadels.services.ports.visit import Visit
from citadels.services.runtime.limits import MOVES

Context = grpc.aio.ServicerContext[bytes, bytes]
Handlers = dict[str, "grpc.RpcMethodHandler[Any, Any]"]


class GrpcPort:
    def __init__(self, calls: Sequence[Call], settings: PortSettings) -> None:
        self._settings = settings
        self._services = sorted({call.service for call in calls})
        seconds = settings.request_timeout
        self._server = grpc.aio.server(
            options=[
                # Only for workers, or a second server would bind a busy port in silence.
                ("grpc.so_reuseport", int(settings.workers > 1)),
                ("grpc.max_receive_message_length", transport_limit(settings.limits)),
                ("grpc.enable_channelz", 0),  # statistics that nothing reads
                # A request that waits its turn stays with its sender, apart from its first bytes.
                ("grpc.http2.lookahead_bytes", 16_384),
                ("grpc.http2.bdp_probe", 0),
                # Frees the streams of clients that vanished, and lets clients ping as they like.
                ("grpc.keepalive_time_ms", 60_000),
                ("grpc.keepalive_permit_without_calls", 1),
                ("grpc.http2.max_ping_strikes", 0),
                # Frees connections that never begin. Once one has, the pings above watch it.
                ("grpc.server_handshake_timeout_ms", round(seconds * 1000)),
                # By default, part of a burst of over 1,000 calls is cancelled, as after a restart.
                ("grpc.server.max_pending_requests", 50_000),
                ("grpc.server.max_pending_requests_hard_limit", 100_000),
            ]
        )
        self._health = health.aio.HealthServicer()
        services: dict[str, Handlers] = {
            service: {c.name: _handler(c, seconds) for c in calls if c.service == service}
            for service in self._services
        }
        services[health.SERVICE_NAME] = _health_handlers(self._health, seconds)
        reflecting = _reflection_handlers(reflection.Reflection([*services]), seconds)
        services |= dict.fromkeys(reflection.SERVICES, reflecting)
        for service, handlers in services.items():
            generic = grpc.method_handlers_generic_handler(service, handlers)
            self._server.add_generic_rpc_handlers([generic])
        # A registered method has its own queue of new calls, so no burst of others delays a move.
        # Only moves get one, since grpc.aio looks through every queue for each call that it takes.
        for call in calls:
            if call.turns is MOVES:
                own = {call.name: services[call.service][call.name]}
                self._server.add_registered_method_handlers(call.service, own)

    async def start(self, address: str) -> int:
        """Listens, and returns the port's number."""
        wanted = urlsplit(f"//{address}")
        if (
            wanted.hostname == "0.0.0.0" and self._settings.workers == 1
        ):  # a supervisor does so for workers
            with sockets.without_ipv6(wanted.port or 0) as free:
                port = self._bind(f"0.0.0.0:{free}")
        else:
            port = self._bind(address)
        await self._server.start()
        return port

    def _bind(self, address: str) -> int:
        cert, key = self._settings.tls_cert, self._settings.tls_key
        if cert and key:
            return self._server.add_secure_port(address, Certificate(cert, key).grpc_credentials())
        return self._server.add_insecure_port(address)

    async def set_health(self, serving: bool) -> None:
        statuses = health_pb2.HealthCheckResponse
        for service in "", *self._services:
            await self._health.set(service, statuses.SERVING if serving else statuses.NOT_SERVING)

    async def stop(self, grace: float) -> None:
        await self._server.stop(grace)


async def _request(context: "grpc.aio.ServicerContext[Any, Any]", seconds: float) -> Any:
    """A call's one message. gRPC would wait for it for ever, so each handler reads its own."""
    try:
        async with asyncio.timeout(seconds):
            request = await context.read()
    except TimeoutError:
        late = f"The request did not arrive within {seconds:g} seconds."
        await context.abort(grpc.StatusCode.DEADLINE_EXCEEDED, late)
    if request is grpc.aio.EOF:
        await context.abort(grpc.StatusCode.INTERNAL, "The call ended with no request.")
    return request


def _health_handlers(servicer: Any, seconds: float) -> Handlers:
    async def check(_: object, context: Context) -> Any:
        return await servicer.Check(await _request(context, seconds), context)

    async def watch(_: object, context: Context) -> None:
        await servicer.Watch(await _request(context, seconds), context)

    read = health_pb2.HealthCheckRequest.FromString
    write = health_pb2.HealthCheckResponse.SerializeToString
    return {
        "Check": grpc.stream_unary_rpc_method_handler(check, read, write),
        "Watch": grpc.stream_stream_rpc_method_handler(watch, read, write),
    }


def _reflection_handlers(mirror: reflection.Reflection, seconds: float) -> Handlers:
    async def converse(_: object, context: Context) -> None:
        with suppress(TimeoutError):  # tools open another stream when they have more to ask
            while isinstance(request := await asyncio.wait_for(context.read(), seconds), bytes):
                await context.write(await mirror.answer(request))

    return {"ServerReflectionInfo": grpc.stream_stream_rpc_method_handler(converse)}


def _handler(call: Call, seconds: float) -> "grpc.RpcMethodHandler[bytes, bytes]":
    async def serve(_: object, context: Context) -> Any:
        peer = unquote(context.peer().partition(":")[2])  # "ipv6:%5B::1%5D:1234"
        visit = Visit(call, context.invocation_metadata() or (), peer)
        try:
            await visit.begin()
            await visit.take(await visit.read(partial(_request, context, seconds)))
            if not call.streams:
                return await visit.answer()
            inbox = [partial(visit.receive, context.read)] if call.listens else []
            async with aclosing(visit.stream(*inbox)) as responses:
                if (first := await anext(responses, None)) is not None:
                    visit.end()
                    await context.write(first)
                async for response in responses:
                    await context.write(response)
        except grpc.aio.AbortError:
            raise
        except grpc.aio.BaseError:  # the client has gone
            return None
        except Exception as error:
            await _abort(context, visit.failure(error))
        finally:
            visit.end()

    if call.streams:
        return grpc.stream_stream_rpc_method_handler(serve)
    return grpc.stream_unary_rpc_method_handler(serve)


async def _abort(context: Context, failure: Failure) -> NoReturn:
    status = status_pb2.Status(code=failure.code.value[0], message=failure.sentence)
    for detail in failure.details:
        status.details.add().Pack(detail)
    trailers = (
        ("grpc-status-details-bin", status.SerializeToString()),
        (REASON_TRAILER, failure.reason),
    )
    await context.abort(failure.code, failure.sentence, trailers)
