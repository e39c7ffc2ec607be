"""The API for browsers and curl: Connect and gRPC-Web."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, suppress
from typing import Any, NamedTuple

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.json_format import MessageToJson
from protobuf.wkt import Any as Packed
from starlette.responses import PlainTextResponse

from citadels.services.ports.calls import REASON_TRAILER, Call, Headers, Peer
from citadels.tables.refusal import Refusal

Context = RequestContext[Any, Any]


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


class ConnectApp(ConnectASGIApplication[Sequence[Call]]):
    def __init__(self, calls: Sequence[Call], read_max_bytes: int) -> None:
        super().__init__(
            service=calls,
            endpoints=lambda calls: {f"/{c.service}/{c.name}": _endpoint(c) for c in calls},
            read_max_bytes=read_max_bytes,
            codecs=[_Codec("proto"), _Codec("json")],
        )

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # The library fails on a header that is not UTF-8, such as another site's cookie.
        scope["headers"] = [
            (name, value.decode(errors="replace").encode()) for name, value in scope["headers"]
        ]
        content_type = dict(scope["headers"]).get(b"content-type", b"")
        if content_type.partition(b"+")[0] == b"application/grpc":
            wrong_port = "This port speaks Connect and gRPC-Web. gRPC has a port of its own.\n"
            await PlainTextResponse(wrong_port, 415)(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)

    @property
    def path(self) -> str:
        return "/citadels.v1.{call:path}"


def _endpoint(call: Call) -> Any:  # the library does not export the union that it expects
    def request(body: _Body, context: Context) -> tuple[bytes, Headers, Peer]:
        data = call.from_json(body.data) if body.is_json else body.data
        return data, context.request_headers.allitems(), lambda: context.client_address or ""

    def reply(body: _Body, response: bytes) -> bytes:
        if not body.is_json:
            return response
        message = call.response_type.FromString(response)
        return MessageToJson(message, indent=None, ensure_ascii=False).encode()

    async def answer(body: _Body, context: Context) -> bytes:
        try:
            return reply(body, await call.answer(*request(body, context)))
        except Exception as error:
            raise _refused(call, error, body, context) from None

    async def stream(body: _Body, context: Context) -> AsyncIterator[bytes]:
        try:
            async with aclosing(await call.stream(*request(body, context))) as responses:
                async for response in responses:
                    yield reply(body, response)
        except Exception as error:
            raise _refused(call, error, body, context) from None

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


def _refused(call: Call, error: Exception, body: _Body, context: Context) -> ConnectError:
    data = b""
    with suppress(Refusal):
        data = call.from_json(body.data) if body.is_json else body.data
    code, sentence, info = call.failure(error, data, context.request_headers.allitems())
    context.response_trailers[REASON_TRAILER] = info.reason
    type_url = f"type.googleapis.com/{info.DESCRIPTOR.full_name}"
    detail = Packed(type_url=type_url, value=info.SerializeToString())
    return ConnectError(Code[code.name], sentence, [detail])
