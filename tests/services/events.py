"""Plain HTTP as curl speaks it: GET, and Server-Sent Events."""

import asyncio
import contextlib
import json
from typing import NamedTuple

from tests.services.callers import METHODS, http


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Event(NamedTuple):
    id: str | None  # the last one given, as `EventSource` keeps it
    name: str
    data: dict | None


def address(caller, call, query=""):
    return f"{caller.node.http_url}/{METHODS[call].containing_service.full_name}/{call}?{query}"


async def fetch(url, body=None, method=None, **headers):
    def whole():
        with http(url, body, _dashed(headers), method) as reply:
            return Reply(reply.status, reply.headers, reply.read())

    return await asyncio.to_thread(whole)


async def events(url, body=None, **headers):
    with await asyncio.to_thread(http, url, body, _dashed(headers)) as reply:
        assert reply.status == 200, reply.read()
        assert reply.headers["content-type"] == "text/event-stream; charset=utf-8"
        last_id, fields = headers.get("last_event_id"), {}
        while line := await asyncio.to_thread(reply.readline):
            if line != b"\n":
                name, _, value = line.decode().rstrip("\n").partition(": ")
                fields[name] = value
                continue
            last_id = fields.get("id", last_id)
            yield Event(last_id, fields.get("event", ""), json.loads(fields.get("data", "null")))
            fields = {}


async def first(stream, holds=lambda event: True):
    async with contextlib.aclosing(stream):
        async for event in stream:
            if holds(event):
                return event
    raise AssertionError("The stream ended first.")


def _dashed(headers):
    return {name.replace("_", "-"): value for name, value in headers.items()}
