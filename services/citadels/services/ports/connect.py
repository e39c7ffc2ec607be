"""One call of the API over Connect and gRPC-Web."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from contextvars import ContextVar
from typing import Any, NamedTuple

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from protobuf.wkt import Any as Packed

from citadels.services.ports.caching import SETTLED, is_settled
from citadels.services.ports.calls import REASON_TRAILER, Call
from citadels.services.ports.visit import Visit

Context = RequestContext[Any, Any]

CODECS = ("proto", "json")

_visit: ContextVar[Visit] = ContextVar("visit")


class _Body(NamedTuple):
    data: bytes
    is_json: bool


class _Codec:
    """Passes bytes through, so that a `Call` reads them and words the refusal if it cannot."""

    def __init__(self, name: str) -> None:
        self._name = name

    def name(self) -> str:
        return self._name

    def encode(self, message: bytes) -> bytes:
        return message

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Any:
        return _Body(bytes(data), self._name != "proto")


class ConnectCall(ConnectASGIApplication[Call]):
    """Serves one method, so that it reads and unzips no more than that method takes."""

    def __init__(self, call: Call) -> None:
        self._path = f"/{call.service}/{call.name}"
        super().__init__(
            service=call,
            endpoints=lambda call: {self._path: _endpoint(call)},
            interceptors=[_Visiting(call)],
            read_max_bytes=call.most_json_bytes,
            codecs=[_Codec(name) for name in CODECS],
        )

    @property
    def path(self) -> str:
        return self._path

    async def serve(self, scope: Any, receive: Any, send: Any) -> None:
        """The same application, for callers with Starlette's types."""
        await self(scope, receive, send)


class _Visiting:
    """The library calls it before it reads the request, and before it sends the outcome."""

    def __init__(self, call: Call) -> None:
        self._call = call

    async def on_start(self, ctx: Context) -> Visit:
        visit = Visit(self._call, [*ctx.request_headers.allitems()], ctx.client_address or "")
        _visit.set(visit)
        try:
            await visit.begin()
        except Exception as error:
            raise _refused(visit, error, ctx) from None
        return visit

    async def on_end(self, visit: Visit, ctx: Context, error: Exception | None, /) -> None:
        try:
            too_large = isinstance(error, ConnectError) and error.code is Code.RESOURCE_EXHAUSTED
            if too_large and REASON_TRAILER not in ctx.response_trailers:  # the library's own
                raise _refused(visit, self._call.too_large(), ctx)
        finally:
            visit.end()


def to_json(response: Message) -> bytes:
    return MessageToJson(response, indent=None, ensure_ascii=False).encode()


def _endpoint(call: Call) -> Any:  # the library does not export the union that it expects
    def reply(body: _Body, response: bytes) -> bytes:
        return to_json(call.response_type.FromString(response)) if body.is_json else response

    async def answer(body: _Body, context: Context) -> bytes:
        visit = _visit.get()
        try:
            await visit.take(body.data, is_json=body.is_json)
            response = await visit.answer()
            if context.http_method != "GET":
                return reply(body, response)
            message = call.response_type.FromString(response)
            if is_settled(call, message):
                context.response_headers["cache-control"] = SETTLED
            return to_json(message) if body.is_json else response
        except Exception as error:
            raise _refused(visit, error, context) from None

    async def stream(body: _Body, context: Context) -> AsyncIterator[bytes]:
        visit = _visit.get()
        try:
            await visit.take(body.data, is_json=body.is_json)
            async with aclosing(visit.stream()) as responses:
                async for response in responses:
                    visit.end()
                    yield reply(body, response)
        except Exception as error:
            raise _refused(visit, error, context) from None

    method = MethodInfo(
        name=call.name,
        service_name=call.service,
        input=_Body,
        output=bytes,
        idempotency_level=IdempotencyLevel.NO_SIDE_EFFECTS
        if call.changes_nothing
        else IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if call.streams else StreamType.UNARY,
    )
    return (
        Endpoint.server_stream(method, stream) if call.streams else Endpoint.unary(method, answer)
    )


def _refused(visit: Visit, error: Exception, context: Context) -> ConnectError:
    failure = visit.failure(error)
    context.response_trailers[REASON_TRAILER] = failure.reason
    if failure.retry_seconds:
        context.response_headers["retry-after"] = str(failure.retry_seconds)
    details = [
        Packed(
            type_url=f"type.googleapis.com/{detail.DESCRIPTOR.full_name}",
            value=detail.SerializeToString(),
        )
        for detail in failure.details
    ]
    return ConnectError(Code[failure.code.name], failure.sentence, details)
