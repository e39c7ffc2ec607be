"""Callers that use the API raw, with no retries, over gRPC or Connect."""

import asyncio
import contextlib
import importlib
import json
import pkgutil
import random
import struct
import urllib.error
import urllib.request
from base64 import b64decode

import grpc
import pytest
from google.protobuf import json_format, message_factory
from google.rpc import error_details_pb2, status_pb2

from citadels import v1
from citadels.v1 import table_pb2

SERVICES = [
    service
    for module in pkgutil.iter_modules(v1.__path__, "citadels.v1.")
    if module.name.endswith("_pb2")
    for service in importlib.import_module(module.name).DESCRIPTOR.services_by_name.values()
]
# Those that both ports have.
METHODS = {x.name: x for service in SERVICES for x in service.methods if not x.client_streaming}
ENDED = table_pb2.GAME_STATE_ENDED


class Refused(Exception):
    def __init__(self, code, reason, sentence, metadata=()):
        super().__init__(code, reason, sentence)
        self.code, self.reason, self.sentence = code, reason, sentence
        self.metadata = dict(metadata)


@contextlib.contextmanager
def refused(reason, saying=""):
    with pytest.raises(Refused) as caught:
        yield
    assert caught.value.reason == reason, caught.value
    assert saying in caught.value.sentence


class Caller:
    """`await caller.GetGame(game_id=...)`. A streaming call is an async generator."""

    def __init__(self, channel, token="", player_id="", headers=()):
        self.channel, self.token, self.id, self.headers = channel, token, player_id, headers

    def __getattr__(self, name):
        method = METHODS[name]
        path = f"/{method.containing_service.full_name}/{name}"
        request = message_factory.GetMessageClass(method.input_type)
        response = message_factory.GetMessageClass(method.output_type)
        send = self.stream if method.server_streaming else self.unary
        return lambda **fields: send(path, request(**fields), response)

    @property
    def metadata(self):
        return [*self.headers, *([("authorization", f"Bearer {self.token}")] if self.token else [])]

    def at(self, other):
        """The same player, calling where the other one does."""
        return type(other)(other.channel, self.token, self.id, self.headers)

    async def player(self, name):
        made = await self.CreatePlayer(name=name)
        return type(self)(self.channel, made.token, made.player.id, self.headers)

    async def now(self, game_id, **fields):
        return (await self.GetGame(game_id=game_id, **fields)).update

    async def replay(self, game_id, **fields):
        return [one.update async for one in self.ReplayGame(game_id=game_id, **fields)]

    async def updates(self, game_id, **fields):
        async with contextlib.aclosing(self.WatchGame(game_id=game_id, **fields)) as stream:
            async for one in stream:
                if one.HasField("update"):
                    yield one.update

    async def watch(self, game_id, **fields):
        return [update async for update in self.updates(game_id, after_revision=0, **fields)]

    async def until(self, game_id, holds, **fields):
        async with contextlib.aclosing(self.updates(game_id, **fields)) as updates:
            async for update in updates:
                if holds(update):
                    return update
        raise AssertionError("The game ended first.")

    async def answer(self, update, move):
        fields = {"notation": move} if isinstance(move, str) else {"move": move}
        revision = update.view.prompt.revision
        made = await self.MakeMove(game_id=update.game_id, prompt_revision=revision, **fields)
        return made.update

    async def play(self, game_id, seed=0):
        """Plays the caller's seat to the game's end, and returns every update that it saw."""
        chooser, seen = random.Random(seed), []
        async for update in self.updates(game_id, after_revision=0):
            seen.append(update)
            if update.view.prompt.offers and update.view.prompt.revision == update.revision:
                await self.answer(update, choose(update, chooser))
        return seen

    async def unary(self, path, request, response):
        with _refusals():
            call = self.channel.unary_unary(path)
            data = request if isinstance(request, bytes) else request.SerializeToString()
            return response.FromString(await call(data, metadata=self.metadata))

    async def stream(self, path, request, response):
        call = self.channel.unary_stream(path)(request.SerializeToString(), metadata=self.metadata)
        try:
            with _refusals():
                while (data := await call.read()) is not grpc.aio.EOF:
                    yield response.FromString(data)
        finally:
            call.cancel()


class WebCaller(Caller):
    """The same over Connect with JSON. Its channel is the HTTP port's URL."""

    async def unary(self, path, request, response):
        body = request if isinstance(request, bytes) else _json(request)
        with await asyncio.to_thread(self.post, path, body, "application/json") as reply:
            body = reply.read()
        if reply.status != 200:
            raise _connect_refusal(json.loads(body))
        return json_format.Parse(body, response())

    async def stream(self, path, request, response):
        body = envelope(_json(request))
        with await asyncio.to_thread(self.post, path, body, "application/connect+json") as reply:
            while True:
                last, size = struct.unpack(">BI", await asyncio.to_thread(reply.read, 5))
                body = await asyncio.to_thread(reply.read, size)
                if last:
                    break
                yield json_format.Parse(body, response())
        if error := json.loads(body).get("error"):
            raise _connect_refusal(error)

    def post(self, path, body, content_type):
        return http(
            self.channel + path, body, {"content-type": content_type, **dict(self.metadata)}
        )


def http(url, body=None, headers=None, method=None, context=None):
    handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    request = urllib.request.Request(url, body, headers or {}, method=method)
    try:
        return urllib.request.build_opener(*handlers).open(request)
    except urllib.error.HTTPError as error:
        return error


def envelope(data):
    return struct.pack(">BI", 0, len(data)) + data


def choose(update, chooser):
    """A legal move that builds when it can, so that games are short."""
    offers = list(update.view.prompt.offers)
    builds = [offer for offer in offers if offer.move.verb == "build"]
    offer = chooser.choice(builds or offers)
    move = type(offer.move)()
    move.CopyFrom(offer.move)
    move.items.extend(chooser.sample(list(offer.blank.candidates), offer.blank.min))
    return move


def _json(message):
    return json_format.MessageToJson(message).encode()


@contextlib.contextmanager
def _refusals():
    try:
        yield
    except grpc.aio.AioRpcError as error:
        trailers, info = dict(iter(error.trailing_metadata())), error_details_pb2.ErrorInfo()
        if details := trailers.get("grpc-status-details-bin"):
            status_pb2.Status.FromString(details).details[0].Unpack(info)
            assert (info.domain, info.reason) == ("citadels", trailers["citadels-reason"])
        raise Refused(error.code().name, info.reason, error.details(), info.metadata) from None


def _connect_refusal(error):
    info = error_details_pb2.ErrorInfo()
    for detail in error.get("details", ())[:1]:
        assert detail["type"] == "google.rpc.ErrorInfo"
        info.ParseFromString(b64decode(detail["value"] + "=="))
    return Refused(error["code"].upper(), info.reason, error["message"], info.metadata)
