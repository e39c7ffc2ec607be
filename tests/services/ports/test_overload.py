import asyncio
import gc
import gzip
import json
import time
import tracemalloc
from collections import Counter

import grpc
import pytest

from citadels.client import CitadelsError, Client
from citadels.services.api.lobby import LobbyService
from citadels.services.games.history import HistoryReader
from citadels.services.ports import admission, calls
from citadels.services.runtime.fairness import FairQueue, Party, note_step, working_for
from citadels.services.runtime.limits import Turns
from citadels.services.runtime.pacing import next_slice
from tests.services.callers import Refused, WebCaller, http, refused
from tests.services.stages import duel, first_move
from tests.waiting import until

IMPORT = "/citadels.v1.ReplayService/ImportGame"


@pytest.fixture
def stuck(monkeypatch):
    """Makes calls for revision 1 hang until `stuck.set()`, and lists them in `stuck.calls`."""
    over, at = asyncio.Event(), HistoryReader.at
    over.calls = []

    async def slow(self, game, revision):
        if revision == 1:
            over.calls.append(game)
            await over.wait()
        return await at(self, game, revision)

    monkeypatch.setattr(HistoryReader, "at", slow)
    monkeypatch.setattr(admission, "PATIENCE", 1)
    return over


async def test_a_heavy_caller_is_shed_and_others_go_on(anyone, ann, ben, stuck):
    game_id = await duel(ann, ben)
    flood = [asyncio.create_task(anyone.now(game_id, revision=1)) for _ in range(40)]
    await until(lambda: sum(call.done() for call in flood) == 32)

    asked = await ann.now(game_id)
    assert (await ann.answer(asked, first_move(asked))).revision == asked.revision + 1
    stuck.set()
    outcomes = await asyncio.gather(*flood, return_exceptions=True)
    shed = Counter((one.code, one.reason) for one in outcomes if isinstance(one, Refused))
    assert shed == {("RESOURCE_EXHAUSTED", "OVERLOADED"): 32}


async def test_a_players_move_does_not_wait_behind_its_own_other_calls(anyone, ann, ben, stuck):
    asked = await ann.now(game_id := await duel(ann, ben))
    flood = asyncio.gather(*[ann.now(game_id, revision=1) for _ in range(8)])
    await until(lambda: len(stuck.calls) == 8)

    with refused("OVERLOADED"):
        await ann.at(WebCaller(anyone.node.http_url)).GetPlayer()
    assert (await ann.answer(asked, first_move(asked))).seat == 1
    stuck.set()
    await flood


async def test_the_client_waits_as_long_as_it_is_told_and_tries_again(anyone, ann, ben, stuck):
    game_id = await duel(ann, ben)
    flood = asyncio.gather(*[anyone.now(game_id, revision=1) for _ in range(8)])
    await until(lambda: len(stuck.calls) == 8)

    async with Client(anyone.node.address) as patient:
        waiting = asyncio.create_task(patient.get_game(game_id))
        async with Client(anyone.node.address, patience=0.5) as hasty:
            with pytest.raises(CitadelsError) as caught:
                await hasty.get_game(game_id)
        assert (caught.value.reason, caught.value.retry_after) == ("OVERLOADED", 1)
        assert not waiting.done()
        stuck.set()
        assert (await waiting).update.game_id == game_id
    await flood


async def test_a_rate_limit_says_when_to_try_again_on_both_ports(node):
    async with node(limits={"creations_per_minute": 1}) as anyone:
        async with Client(anyone.node.address) as client:
            await client.create_player("Ann")
            with pytest.raises(CitadelsError) as caught:
                await client.create_player("Ben")
        path = f"/{LobbyService.DESCRIPTOR.full_name}/CreatePlayer"
        web = WebCaller(anyone.node.http_url)
        with await asyncio.to_thread(web.post, path, b"{}", "application/json") as reply:
            details = [detail["type"] for detail in json.load(reply)["details"]]
    assert 0 < int(reply.headers["retry-after"]) <= caught.value.retry_after <= 60
    assert details == ["google.rpc.ErrorInfo", "google.rpc.RetryInfo"]


async def test_an_import_is_not_parsed_without_a_token_or_with_too_many_values(
    anyone, ann, monkeypatch
):
    def post(body, token):
        headers = {"content-type": "application/json", "content-encoding": "gzip"}
        headers |= {"authorization": f"Bearer {token}"} if token else {}
        with http(anyone.node.http_url + IMPORT, gzip.compress(body, 1), headers) as reply:
            return reply.headers["trailer-citadels-reason"]

    monkeypatch.setattr(calls.json_format, "Parse", lambda *_: 1 / 0)
    values = b'{"record": [%b0]}' % (b"0," * 1_000_000)
    assert await asyncio.to_thread(post, values, "") == "TOKEN_MISSING"
    assert await asyncio.to_thread(post, values, "wrong") == "TOKEN_INVALID"
    assert await asyncio.to_thread(post, values, ann.token) == "TOO_LARGE"


async def test_a_huge_request_gets_its_refusal_on_both_ports(anyone):
    for port in anyone, WebCaller(anyone.node.http_url):
        with refused("TOO_LARGE", "65536"):
            await port.GetGame(game_id="x" * 6_000_000)
    zipped = anyone.channel.unary_unary("/citadels.v1.GameService/GetGame")
    with pytest.raises(grpc.aio.AioRpcError, match="65536"):
        await zipped(b"x" * 6_000_000, compression=grpc.Compression.Gzip)


async def test_addresses_take_turns_and_then_the_players_at_one():
    queue, order = FairQueue(Turns(1, total=1)), []

    async def work(party):
        with await queue.enter(party):
            order.append(party.player)
            await asyncio.sleep(0)

    parties = [Party("crowd", player) for player in "aaabbc"] + [Party("alone", "z")] * 2
    with queue.take(Party("first")):
        tasks = [asyncio.create_task(work(party)) for party in parties]
        await asyncio.sleep(0)
    await asyncio.gather(*tasks)
    assert "".join(order) == "azbzcaba"


async def test_the_heavy_players_at_an_address_share_one_place_and_leave_the_rest():
    queue, (one, other, light) = FairQueue(Turns(8, 32)), (Party("club", x) for x in "abc")
    for party, costly_steps in (one, 20), (other, 20), (light, 2):
        working_for.set(party)
        for _ in range(costly_steps):
            note_step(time.thread_time() - 0.1)
    with queue.take(one):
        assert queue.take(one) is queue.take(other) is None
        assert all(queue.take(light) for _ in range(8))
    assert queue.take(other)


async def test_a_waiter_that_gives_up_at_any_moment_loses_no_place():
    queue, party = FairQueue(Turns(1)), Party("here")
    for steps in "cancel leave", "leave cancel", "cancel pause leave":
        place, waiter = queue.take(party), asyncio.create_task(queue.enter(party))
        await asyncio.sleep(0)
        for step in steps.split():
            if step == "pause":
                await asyncio.sleep(0)
            else:
                (waiter.cancel if step == "cancel" else place.leave)()
        await asyncio.wait([waiter])
        assert not queue.waiting(party)
    assert queue.take(party)


async def test_long_work_gets_the_same_few_slices_however_much_there_is():
    slices = 0

    async def work():
        nonlocal slices
        working_for.set(Party("heavy"))
        while True:
            await next_slice()
            slices += 1

    tasks = [asyncio.create_task(work()) for _ in range(500)]
    for _ in range(20):
        await asyncio.sleep(0)
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    assert 10 <= slices <= 40


async def test_refused_requests_are_freed_without_waiting_for_the_collector(anyone):
    size, move = 2_000_000, anyone.channel.unary_unary("/citadels.v1.GameService/MakeMove")
    body = b" " * size
    gc.disable()
    tracemalloc.start()
    try:
        for _ in range(2):
            with pytest.raises(grpc.aio.AioRpcError, match="65536"):
                await move(body)
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert kept < size
