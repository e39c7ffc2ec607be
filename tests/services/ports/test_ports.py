import asyncio
import re
from importlib.resources import files

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from citadels.services.players.players import Players
from citadels.services.presenting.errors import CODES
from citadels.v1 import game_pb2
from tests.services.callers import SERVICES, Caller, Refused, WebCaller, envelope, http, refused
from tests.services.stages import duel

GET_GAME = "/citadels.v1.GameService/GetGame"


def test_every_reason_has_the_code_that_the_api_states():
    text = files("citadels.v1").joinpath("errors.proto").read_text()
    stated = re.findall(r"// ([A-Z_]+): .*\n(?: +//.*\n)* +ERROR_REASON_(\w+)", text)
    assert {reason: code for code, reason in stated} == {r: c.name for r, c in CODES.items()}


async def test_health_and_reflection_are_on(anyone):
    health = health_pb2_grpc.HealthStub(anyone.channel)
    reflection = reflection_pb2_grpc.ServerReflectionStub(anyone.channel)
    request = reflection_pb2.ServerReflectionRequest(list_services="")
    [listed] = [one async for one in reflection.ServerReflectionInfo([request])]

    ours = [s.name for s in listed.list_services_response.service if s.name.startswith("citadels")]
    assert set(ours) == {service.full_name for service in SERVICES}
    for service in "", *ours:
        reply = await health.Check(health_pb2.HealthCheckRequest(service=service))
        assert reply.status == reply.SERVING


async def test_reflection_gives_the_comments_and_json_names(anyone):
    reflection = reflection_pb2_grpc.ServerReflectionStub(anyone.channel)
    request = reflection_pb2.ServerReflectionRequest(
        file_containing_symbol="citadels.v1.GameService"
    )
    [reply] = [one async for one in reflection.ServerReflectionInfo([request])]

    file = reply.file_descriptor_response.file_descriptor_proto[0]
    assert b"Safe to retry" in file
    assert b"promptRevision" in file


async def test_connect_and_grpc_web_give_what_grpc_gives(anyone, ann, ben):
    game_id = await duel(ann, ben)
    web = ann.at(WebCaller(anyone.node.http_url))
    expected = await ann.GetGame(game_id=game_id)
    request = game_pb2.GetGameRequest(game_id=game_id).SerializeToString()

    def post(body, content_type):
        with web.post(GET_GAME, body, content_type) as reply:
            return reply.read()

    assert await web.GetGame(game_id=game_id) == expected
    assert await web.replay(game_id) == await ann.replay(game_id)
    binary = await asyncio.to_thread(post, request, "application/proto")
    assert game_pb2.GetGameResponse.FromString(binary) == expected
    framed = await asyncio.to_thread(post, envelope(request), "application/grpc-web+proto")
    assert framed.startswith(envelope(binary))
    assert b"grpc-status: 0" in framed


async def test_a_request_that_cannot_be_read_is_the_callers_fault(anyone):
    web = WebCaller(anyone.node.http_url)
    for port, body in [
        (anyone, b"\xff\xff"),
        (web, b"{"),
        (web, b"\xff"),
        (web, b"[" * 5000),
        (web, b"[1]"),
        (web, b"7"),
        (web, b'{"gameId": 7}'),
        (web, b'{"gameId": "\\ud800"}'),
        (web, b'{"gamId": "typo"}'),
    ]:
        with refused("BAD_REQUEST"):
            await port.unary(GET_GAME, body, game_pb2.GetGameResponse)
    with refused("TOKEN_INVALID", "Bearer"):
        await Caller(anyone.channel, headers=[("authorization", "secret")]).GetPlayer()


async def test_a_fault_of_the_server_tells_the_caller_nothing_of_it(anyone, monkeypatch):
    async def fail(self, name):
        raise KeyError("a hand")

    monkeypatch.setattr(Players, "create", fail)
    for port in anyone, WebCaller(anyone.node.http_url):
        with pytest.raises(Refused) as caught:
            await port.player("Ann")
        assert caught.value.args == (
            "INTERNAL",
            "INTERNAL",
            "The server failed, and has logged why.",
        )


async def test_only_the_allowed_origins_may_call_from_a_page(node):
    async with node(allowed_origins=("https://friend.example",)) as anyone:

        def allowed(origin):
            headers = {"origin": origin, "access-control-request-method": "POST"}
            with http(anyone.node.http_url + GET_GAME, None, headers, "OPTIONS") as reply:
                assert "default-src 'self'" in reply.headers["content-security-policy"]
                return reply.headers["access-control-allow-origin"]

        assert (
            await asyncio.to_thread(allowed, "https://friend.example") == "https://friend.example"
        )
        assert await asyncio.to_thread(allowed, "https://other.example") is None
