import asyncio
import contextlib

import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from citadels.cli.postgres import PrivatePostgres
from citadels.v1.table_pb2 import END_REASON_FINISHED
from tests.operations.damage import spoil_event
from tests.operations.processes import get, running
from tests.postgres import sql
from tests.relay import Relay
from tests.services.callers import Refused, WebCaller, refused
from tests.services.stages import duel, finished, first_move
from tests.waiting import until


@contextlib.asynccontextmanager
async def stopped(request):
    with PrivatePostgres(request.getfixturevalue("tmp_path")) as postgres:
        yield postgres.url, lambda: postgres.stop(immediate=True), postgres.start


@contextlib.asynccontextmanager
async def silent(request):
    async with Relay(request.getfixturevalue("database_url")) as relay:
        yield relay.url, relay.flowing.clear, relay.flowing.set


async def reports(node, anyone, serving):
    status = HealthCheckResponse.SERVING if serving else HealthCheckResponse.NOT_SERVING
    health = HealthStub(anyone.channel)

    async def turned():
        return (await health.Check(HealthCheckRequest())).status == status

    await until(turned)
    named = HealthCheckRequest(service="citadels.v1.GameService")
    assert (await health.Check(named)).status == status
    assert (await get(f"{node.http_url}/healthz"))[0] == (200 if serving else 503)
    assert await node.metric("citadels_database_up") == serving


@pytest.mark.parametrize("outage", [stopped, silent])
async def test_a_node_says_that_its_database_is_down_and_recovers_by_itself(outage, request):
    async with outage(request) as (url, begin, end), running(url) as (node, anyone):
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        game_id = await duel(ann, ben)
        stream = ann.updates(game_id)
        prompt = await anext(stream)
        await reports(node, anyone, serving=True)

        begin()
        for outcome in await asyncio.gather(
            ann.answer(prompt, first_move(prompt)),
            ann.CreateGame(),
            anyone.now(game_id),
            anyone.watch(game_id),
            anyone.player("Eve"),
            WebCaller(node.http_url).ListGames(),
            return_exceptions=True,
        ):
            assert isinstance(outcome, Refused)
            assert (outcome.code, outcome.reason) == ("UNAVAILABLE", "DATABASE_UNAVAILABLE")
        await reports(node, anyone, serving=False)

        end()
        await reports(node, anyone, serving=True)
        moved = await ann.answer(prompt, first_move(prompt))
        assert moved.revision == prompt.revision + 1
        assert await anext(stream) == moved  # a stream outlasts the outage
        await stream.aclose()
        said = [entry["event"] for entry in node.logs if entry["event"].startswith("database")]
        assert said == ["database unavailable", "database available"]
        assert node.errors == []


async def test_an_unreadable_game_harms_no_other(database_url):
    async with running(database_url) as (_, anyone):
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        spoilt, sound = await duel(ann, ben), await duel(ann, ben)
        prompt = await ann.now(spoilt)
    spoil_event(database_url, spoilt, prompt.revision)
    sql(database_url, "UPDATE games SET due_ms = 0")  # so that the node comes to it unasked

    async with running(database_url) as (node, anyone):
        ann = ann.at(anyone)
        await until(lambda: not sql(database_url, "SELECT 1 FROM games WHERE due_ms = 0"))
        assert {error["game"] for error in node.errors} == {spoilt}
        for call in ann.now(spoilt), ann.watch(spoilt), ann.answer(prompt, first_move(prompt)):
            with refused("GAME_UNREADABLE", f"Revision {prompt.revision} "):
                await call
        assert {game.id for game in (await ann.ListGames()).games} == {spoilt, sound}
        prompt = await ann.now(sound)
        await ann.answer(prompt, first_move(prompt))
        played = await ann.now(await finished(ann, {"seats": 2}))
        assert played.game.end_reason == END_REASON_FINISHED
        await reports(node, anyone, serving=True)
