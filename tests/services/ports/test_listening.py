"""Where a node listens, and how long it waits for a caller."""

import asyncio
import socket

import grpc
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2

from citadels.services.node.run import run_node
from citadels.services.node.settings import Settings
from tests.operations.processes import get
from tests.postgres import free_port
from tests.services.callers import WebCaller
from tests.services.stages import duel, first_move

POST = b"POST /citadels.v1.CatalogService/GetCatalog HTTP/1.1\r\nhost: a\r\n"
HALF_A_BODY = POST + b"content-type: application/json\r\ncontent-length: 9\r\n\r\n{"


def port_of(address):
    return int(address.rpartition(":")[2])


async def test_silent_callers_and_half_requests_are_cut_off_and_quiet_streams_are_not(node):
    async def trickle(address, start):
        """Returns once the node has closed the connection."""
        reader, writer = await asyncio.open_connection("127.0.0.1", port_of(address))
        writer.write(start)
        await reader.read()
        writer.close()

    async def no_request(method):
        call = anyone.channel.stream_stream(method)()
        return await call.code()

    async with node(request_timeout=1) as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        game_id, url = await duel(ann, ben), anyone.node.http_url
        streams = ann.updates(game_id), WebCaller(url).updates(game_id)
        prompt, _ = [await anext(stream) for stream in streams]

        answered = b"GET /healthz HTTP/1.1\r\nhost: a\r\n\r\n"
        async with asyncio.timeout(50):  # under each of the libraries' own limits
            *_, move, watch, check, reflect = await asyncio.gather(
                *(trickle(url, start) for start in (b"", POST, HALF_A_BODY)),
                trickle(url, answered + HALF_A_BODY),
                *(trickle(anyone.node.address, start) for start in (b"", b"PRI * HTTP/2.0")),
                no_request("/citadels.v1.GameService/MakeMove"),
                no_request("/citadels.v1.GameService/WatchGame"),
                no_request("/grpc.health.v1.Health/Check"),
                no_request("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo"),
            )
        assert {move, watch, check} == {grpc.StatusCode.DEADLINE_EXCEEDED}
        assert reflect == grpc.StatusCode.OK

        await ann.answer(prompt, first_move(prompt))
        for stream in streams:
            assert (await anext(stream)).revision == prompt.revision + 1
            await stream.aclose()


async def test_health_can_be_watched(anyone):
    watch = health_pb2_grpc.HealthStub(anyone.channel).Watch(health_pb2.HealthCheckRequest())
    assert (await watch.read()).status == health_pb2.HealthCheckResponse.SERVING
    watch.cancel()


async def test_metrics_can_move_to_a_port_of_their_own(node):
    port = free_port()
    async with node(metrics_port=port) as anyone:
        assert "citadels_streams" in (await get(f"http://127.0.0.1:{port}/metrics"))[1]
        assert (await get(f"http://127.0.0.1:{port}/healthz"))[0] == 200
        assert (await get(f"{anyone.node.http_url}/metrics"))[0] == 404


@pytest.mark.parametrize(("host", "ipv6"), [("0.0.0.0", False), ("::", True)])
async def test_both_ports_listen_on_the_same_families(database_url, host, ipv6):
    def answers(family, loopback, port):
        with socket.socket(family) as probe:
            return probe.connect_ex((loopback, port)) == 0

    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    async with run_node(Settings(database_url, host=host, port=0, http_port=0)) as running:
        for port in port_of(running.address), port_of(running.http_url):
            assert answers(socket.AF_INET, "127.0.0.1", port)
            assert answers(socket.AF_INET6, "::1", port) == ipv6


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
async def test_reflection_describes_every_service_that_it_lists(server, version):
    async def ask(**request):
        [reply] = [one async for one in call([reflection_pb2.ServerReflectionRequest(**request)])]
        return reply

    async with grpc.aio.insecure_channel(server.address) as channel:
        call = channel.stream_stream(
            f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo",
            reflection_pb2.ServerReflectionRequest.SerializeToString,
            reflection_pb2.ServerReflectionResponse.FromString,
        )
        names = [s.name for s in (await ask(list_services="")).list_services_response.service]
        assert f"grpc.reflection.{version}.ServerReflection" in names
        for name in names:
            found = (await ask(file_containing_symbol=name)).file_descriptor_response
            file = FileDescriptorProto.FromString(found.file_descriptor_proto[0])
            assert name in [f"{file.package}.{service.name}" for service in file.service]
