"""The shape of docker-compose.yml's cluster: HAProxy, two nodes, NATS and PgBouncer."""

import asyncio
import random

import pytest

from citadels.client import Client
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import END_REASON_FINISHED, TableOptions
from tests.operations.cluster import haproxy, two_nodes
from tests.operations.processes import calling, get
from tests.services.callers import Caller, Refused, WebCaller, choose
from tests.services.stages import lobby


@pytest.fixture
async def cluster(database_url):
    flags = "--trusted-proxies", "127.0.0.1", "--guesses-per-minute", 1
    async with two_nodes(database_url, *flags, pooled=True) as nodes:
        with haproxy(nodes) as proxy:
            yield nodes, proxy


async def test_clients_finish_their_game_on_the_other_node_when_theirs_is_stopped(cluster):
    nodes, proxy = cluster
    halfway = asyncio.Barrier(4)

    async def follow(client):
        chooser, seen = random.Random(0), []
        async for update in client.watch_game(game_id, after_revision=0):
            seen.append(update)
            if update.revision == 30:
                await halfway.wait()
            if update.view.prompt.offers:
                await client.make_move(update, choose(update, chooser))
        return seen

    async def stop_a_node():
        await halfway.wait()
        streams = {node: await node.metric("citadels_streams") for node in nodes}
        assert sorted(streams.values()) == [0, 3], "the proxy keeps a game on one node"
        busiest = max(nodes, key=streams.get)
        busiest.process.terminate()
        assert await busiest.exited() == 0

    async with (
        Client(proxy.address) as ann,
        Client(proxy.address) as ben,
        Client(proxy.address) as spectator,
    ):
        await ann.create_player("Ann")
        await ben.create_player("Ben")
        made = await ann.create_game(Setup(seats=2), TableOptions(start_when_full=True), seed="a")
        game_id = made.game.id
        await ben.join_game(game_id)
        await spectator.get_game(game_id)
        clients = ann, ben, spectator
        *streams, _ = await asyncio.gather(*map(follow, clients), stop_a_node())
        for client, seen in zip(clients, streams, strict=True):
            assert seen[-1].game.end_reason == END_REASON_FINISHED
            assert seen == [update async for update in client.replay_game(game_id)]


async def test_the_proxy_serves_browsers_hides_metrics_and_names_callers_itself(cluster):
    _, proxy = cluster
    assert "<html" in (await get(f"{proxy.http_url}/"))[1]
    assert await get(f"{proxy.http_url}/healthz") == (200, "serving\n")
    assert (await get(f"{proxy.http_url}/metrics"))[0] == 404

    async def guess(kind, channel, claimed):
        headers = [("x-forwarded-for", f"192.0.2.{claimed}")]
        with pytest.raises(Refused) as caught:
            await kind(channel, headers=headers).GetGame(invite_code="BBBB-BBBB")
        return caught.value.reason

    async with calling(proxy.address) as anyone:
        for kind, channel in (WebCaller, proxy.http_url), (Caller, anyone.channel):
            # Each node allows one wrong guess.
            assert "RATE_LIMITED" in [await guess(kind, channel, claimed) for claimed in range(3)]


async def test_a_client_with_hundreds_of_streams_can_still_call(cluster):
    _, proxy = cluster
    async with calling(proxy.address) as anyone:
        ann = await anyone.player("Ann")
        game_id = await lobby(ann)
        streams = [ann.updates(game_id) for _ in range(250)]
        async with asyncio.timeout(60):
            await asyncio.gather(*map(anext, streams))
            assert (await ann.now(game_id)).game_id == game_id
        for stream in streams:
            await stream.aclose()
