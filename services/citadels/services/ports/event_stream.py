"""A stream of the API as Server-Sent Events.

`EventSource` connects again whenever a stream closes, and stops for good at any status but 200.
So a refusal that will pass is sent as an event, and a finished stream gets 204.
"""

import asyncio
import json
from contextlib import aclosing
from functools import lru_cache
from http import HTTPStatus

from grpc import StatusCode
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from citadels.services.ports.calls import Call
from citadels.services.ports.connect import to_json
from citadels.services.ports.event_ids import EventId, numbering_of
from citadels.services.ports.failures import Failure
from citadels.services.ports.http_visits import error_body, refusal_response, visit_of
from citadels.services.ports.query import query_as_json
from citadels.services.ports.visit import Visit

_FINISHED = "end"  # the id that tells the next connection that there is nothing more
_HEADERS = [(b"content-type", b"text/event-stream; charset=utf-8"), (b"x-accel-buffering", b"no")]


class EventStream:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._numbering = numbering_of(call.request_type, call.response_type)
        self._event = lru_cache(64)(self._encode)  # readers of the same response share its event

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, reply = Request(scope, receive), _Reply(scope, receive, send)
        if request.headers.get("last-event-id") == _FINISHED:
            await reply.close()
            return
        try:
            body = await self._body(request)
        except ClientDisconnect:
            return
        async with asyncio.TaskGroup() as tasks:
            serving = tasks.create_task(self._serve(request, body, reply))
            while (await receive())["type"] != "http.disconnect":  # it also follows a whole reply
                pass
            serving.cancel()

    async def _body(self, request: Request) -> bytes:
        if request.method == "GET":
            return query_as_json(request.scope["query_string"], self._call.request_type)
        body = b""
        async for chunk in request.stream():
            body = (body + chunk)[: self._call.most_json_bytes + 1]
        return body

    async def _serve(self, request: Request, body: bytes, reply: "_Reply") -> None:
        visit = visit_of(self._call, request)
        try:
            await visit.begin()
            last = await self._take(visit, body, request.headers.get("last-event-id"))
            if not await self._send_events(visit, last, reply) and reply.started:
                await reply.write(f"id: {_FINISHED}\n\n".encode())
        except Exception as error:
            failure = visit.failure(error)
            if not reply.started and not _will_pass(failure):
                await reply.instead(refusal_response(failure))
                return
            data = json.dumps(error_body(failure), ensure_ascii=False)
            await reply.write(f"event: refusal\ndata: {data}\n\n".encode())
        finally:
            visit.end()
        await reply.close()

    async def _take(self, visit: Visit, body: bytes, last_id: str | None) -> EventId | None:
        if not (last_id and self._numbering):
            await visit.take(body, is_json=True)
            return None
        self._call.require_size(body, is_json=True)
        request, last = self._call.parse(body, is_json=True), EventId.parse(last_id)
        self._numbering.resume(request, last)
        await visit.take(request.SerializeToString())
        return last

    async def _send_events(self, visit: Visit, last: EventId | None, reply: "_Reply") -> bool:
        """Returns whether any event had a new id."""
        advanced = False
        async with aclosing(visit.stream()) as responses:
            async for response in responses:
                visit.end()
                event_id, event = self._event(response)
                if event_id and (last is None or event_id.number != last.number):
                    last, advanced, event = event_id, True, f"id: {event_id}\n".encode() + event
                await reply.write(event)
        return advanced

    def _encode(self, response: bytes) -> tuple[EventId | None, bytes]:
        message = self._call.response_type.FromString(response)
        event_id = self._numbering.id_of(message) if self._numbering else None
        return event_id, b"data: " + to_json(message) + b"\n\n"


class _Reply:
    """Sends its headers with the first event, so that an earlier refusal has its own status."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._scope, self._receive, self._send = scope, receive, send
        self.started = False

    async def write(self, event: bytes) -> None:
        if not self.started:
            self.started = True
            await self._send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        await self._send({"type": "http.response.body", "body": event, "more_body": True})

    async def close(self) -> None:
        if self.started:
            await self._send({"type": "http.response.body"})
        else:
            await self.instead(Response(status_code=HTTPStatus.NO_CONTENT))

    async def instead(self, response: Response) -> None:
        await response(self._scope, self._receive, self._send)


def _will_pass(failure: Failure) -> bool:
    return failure.code is StatusCode.UNAVAILABLE or failure.reason == "OVERLOADED"
