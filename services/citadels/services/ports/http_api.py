"""Hands each request for a call to the protocol that it speaks, or says what to send instead."""

from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlencode

from connectrpc.errors import ConnectError
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from citadels.engine.text import Sentence
from citadels.services.ports.calls import Call
from citadels.services.ports.connect import CODECS, ConnectCall
from citadels.services.ports.event_stream import EventStream
from citadels.services.ports.http_visits import wrong_request
from citadels.services.ports.query import field_named, query_as_json
from citadels.services.runtime.pacing import next_slice

_GRPC_WEB = {"application/grpc-web", *(f"application/grpc-web+{codec}" for codec in CODECS)}
_UNARY = {f"application/{codec}" for codec in CODECS}
_STREAMING = {f"application/connect+{codec}" for codec in CODECS}


class HttpApi:
    path = "/citadels.v1.{call:path}"

    def __init__(self, calls: Sequence[Call], most_bytes: int) -> None:
        self._routes = {f"/{call.service}/{call.name}": _CallRoute(call) for call in calls}
        self._most_bytes = most_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The library fails on a header that is not UTF-8, such as another site's cookie.
        headers = [(key, text.decode(errors="replace").encode()) for key, text in scope["headers"]]
        request = Request(scope := {**scope, "headers": headers})
        if route := self._routes.get(scope["path"]):
            app = route.app_for(request)
        else:
            app = wrong_request(request, HTTPStatus.NOT_FOUND, Sentence("no_such_call"))
        await app(scope, *_read_before_refusing(receive, send, self._most_bytes))


class _CallRoute:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._connect = ConnectCall(call)
        self._events = EventStream(call) if call.streams and call.changes_nothing else None
        self._methods = ["POST"]
        if call.changes_nothing:
            self._methods += ["GET"] if call.streams else ["GET", "HEAD"]

    def app_for(self, request: Request) -> ASGIApp:
        call = self._call
        if request.method not in self._methods:
            advice = Sentence("send_get" if call.changes_nothing else "send_post", call=call.name)
            allow = {"allow": ", ".join(self._methods)}
            return wrong_request(request, HTTPStatus.METHOD_NOT_ALLOWED, advice, allow)
        if self._has_misplaced_fields(request):
            return wrong_request(request, HTTPStatus.BAD_REQUEST, Sentence("misplaced_fields"))
        if request.method != "POST":
            return self._events or self._get
        content_type = request.headers.get("content-type", "")
        if content_type in _GRPC_WEB:
            return self._connect.serve
        media_type = content_type.partition(";")[0].strip().lower()
        if media_type in (_STREAMING if call.streams else _UNARY):
            return self._connect.serve
        if self._events and media_type == "application/json":
            return self._events
        advice = Sentence("send_stream" if call.streams else "send_json", call=call.name)
        if media_type.partition("+")[0] == "application/grpc":
            advice = Sentence("grpc_has_its_own_port")
        return wrong_request(request, HTTPStatus.UNSUPPORTED_MEDIA_TYPE, advice)

    def _has_misplaced_fields(self, request: Request) -> bool:
        """Whether it has fields where they would be ignored, such as `?options.private=true`."""
        if request.method != "POST":
            return request.headers.get("content-length", "0") != "0"
        if not request.scope["query_string"]:
            return False
        message = self._call.request_descriptor
        return any(field_named(message, path.partition(".")[0]) for path in request.query_params)

    async def _get(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Puts plain fields into Connect's own form, which has the whole request in `message`."""
        query, request = scope["query_string"], Request(scope)
        if request.query_params.get("encoding") not in CODECS:
            message = query_as_json(query, self._call.request_type)
            query = urlencode({"encoding": "json", "message": message}).encode()
        headers = [header for header in scope["headers"] if header[0] != b"content-type"]
        as_connect = {**scope, "method": "GET", "query_string": query, "headers": headers}
        await self._connect.serve(as_connect, receive, send)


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
