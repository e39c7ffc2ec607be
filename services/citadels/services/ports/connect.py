"""The API for browsers and curl: Connect and gRPC-Web."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, suppress
from contextvars import ContextVar
from typing import Any, NamedTuple

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.json_format import MessageToJson
from protobuf.wkt import Any as Packed
from starlette.responses import PlainTextResponse
from starlette.types import Message, Receive, Scope, Send

from citadels.services.ports.calls import REASON_TRAILER, Call
from citadels.services.ports.visit import Visit
from citadels.services.runtime.pacing import next_slice

Context = RequestContext[Any, Any]

_visit: ContextVar[Visit] = ContextVar("visit")


class ConnectApp:
    path = "/citadels.v1.{call:path}"

    def __init__(self, calls: Sequence[Call], most_bytes: int) -> None:
        self._apps = {app.path: app for app in map(_CallApp, calls)}
        self._most_bytes = most_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The library fails on a header that is not UTF-8, such as another site's cookie.
        scope["headers"] = [
            (name, value.decode(errors="replace").encode()) for name, value in scope["headers"]
        ]
        content_type = dict(scope["headers"]).get(b"content-type", b"")
        app: Any = self._apps.get(scope["path"]) or PlainTextResponse("No such call.\n", 404)
        if content_type.partition(b"+")[0] == b"application/grpc":
            wrong_port = "This port speaks Connect and gRPC-Web. gRPC has a port of its own.\n"
            app = PlainTextResponse(wrong_port, 415)
        await app(scope, *_read_before_refusing(receive, send, self._most_bytes))


def _read_before_refusing(receive: Receive, send: Send, most_bytes: int) -> tuple[Receive, Send]:
    """Reads a request to its end before an early refusal, or its sender would miss the answer."""
    unread = most_bytes

    async def counted() -> Message:
        nonlocal unread
        before, unread = unread, 0  # if the request turns out to be broken, no more is read
        message = await receive()
        if message.get("more_body"):
            unread = before - len(message["body"])
        return message

    async def after_the_request(message: Message) -> None:
        while unread > 0:
            await next_slice()
            with suppress(ConnectError):
                await counted()
        await send(message)

    return counted, after_the_request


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


class _CallApp(ConnectASGIApplication[Call]):
    """Serves one method, so that it reads and unzips no more than that method takes."""

    def __init__(self, call: Call) -> None:
        self._path = f"/{call.service}/{call.name}"
        super().__init__(
            service=call,
            endpoints=lambda call: {self._path: _endpoint(call)},
            interceptors=[_Visiting(call)],
            read_max_bytes=call.most_json_bytes,
            codecs=[_Codec("proto"), _Codec("json")],
        )

    @property
    def path(self) -> str:
        return self._path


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


def _endpoint(call: Call) -> Any:  # the library does not export the union that it expects
    def reply(body: _Body, response: bytes) -> bytes:
        if not body.is_json:
            return response
        message = call.response_type.FromString(response)
        return MessageToJson(message, indent=None, ensure_ascii=False).encode()

    async def answer(body: _Body, context: Context) -> bytes:
        visit = _visit.get()
        try:
            await visit.take(body.data, is_json=body.is_json)
            return reply(body, await visit.answer())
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
        idempotency_level=IdempotencyLevel.UNKNOWN,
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
