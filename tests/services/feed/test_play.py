"""`Play`."""

import asyncio

import grpc
import pytest

from citadels.client import CitadelsError, Client
from citadels.services.runtime import metrics
from citadels.v1.feed_pb2 import PLAYER_UPDATES_MY_MOVES, PlayRequest
from citadels.v1.feed_pb2_grpc import FeedServiceStub
from tests.services.stages import duel, first_move
from tests.waiting import until

WATCH = PlayRequest(watch={"updates": PLAYER_UPDATES_MY_MOVES})


async def playing(caller, first=WATCH):
    headers = [("authorization", f"Bearer {caller.token}")] if caller.token else []
    call = FeedServiceStub(caller.channel).Play(metadata=headers)
    await call.write(first)
    return call


async def answer_to(call, **move):
    await call.write(PlayRequest(move=move))
    while not (answers := (await call.read()).answers):
        pass
    [answer] = answers
    return answer


async def reason_of_end(call):
    with pytest.raises(grpc.aio.AioRpcError) as ended:
        _ = [await call.read() for _ in range(100)]
    return ended.value.trailing_metadata()["citadels-reason"]


async def test_a_move_is_answered_repeated_and_refused_as_by_make_move(ann, ben):
    asked = await ann.now(game_id := await duel(ann, ben))
    prompt = {"game_id": game_id, "prompt_revision": asked.revision}
    hers, his = await playing(ann), await playing(ben)
    first, other = (offer.move for offer in asked.view.prompt.offers[:2])

    early = await answer_to(his, **prompt, move=first, language="fr")
    assert (early.revision, early.reason, "siège" in early.message) == (0, "NOT_YOUR_MOVE", True)
    for _ in range(2):
        assert (await answer_to(hers, **prompt, move=first)).revision == asked.revision + 1
    assert (await answer_to(hers, **prompt, move=other)).reason == "PROMPT_CLOSED"
    assert (await answer_to(hers, game_id="\0" * 9000)).reason == "BAD_REQUEST"
    assert [*(await his.read()).news.updates] == [await ben.now(game_id)]


async def test_it_needs_a_token_a_watch_and_requests_of_a_usual_size(anyone, ann):
    assert await reason_of_end(await playing(anyone)) == "TOKEN_MISSING"
    assert await reason_of_end(await playing(ann, PlayRequest(move={}))) == "BAD_REQUEST"
    call = await playing(ann)
    await call.write(PlayRequest(move={"notation": "x" * 70_000}))
    assert await reason_of_end(call) == "TOO_LARGE"
    call = await playing(ann)
    await call.read()
    await ann.ReplaceToken()
    assert await reason_of_end(call) == "TOKEN_INVALID"


@pytest.mark.parametrize("open_already", [0, 2])
async def test_the_client_moves_on_the_stream_or_else_by_calls(anyone, ann, ben, open_already):
    def calls():
        return metrics.CALL_SECONDS.labels("MakeMove")._sum.get()

    game_id, before, seen = await duel(ann, ben), calls(), []
    others = [await playing(ann) for _ in range(open_already)]
    await asyncio.gather(*(call.read() for call in others))
    async with Client(anyone.node.address, token=ann.token) as client:
        stream = client.play()

        async def read():
            async for news in stream.news():
                seen.extend(news.updates)

        reading = asyncio.create_task(read())
        [asked] = await until(lambda: seen)
        await stream.make_move(asked, first_move(asked))
        assert (await ann.now(game_id)).revision == asked.revision + 1
        assert (calls() > before) == bool(open_already)
        with pytest.raises(CitadelsError) as refused:
            await stream.make_move(asked, asked.view.prompt.offers[1].move)
        assert refused.value.reason == "PROMPT_CLOSED"
        reading.cancel()
