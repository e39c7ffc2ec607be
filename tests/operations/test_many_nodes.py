"""Two nodes act as one. They never sweep here, so whatever a watcher gets came by a hint."""

import asyncio
import contextlib
import random

import pytest
import pytest_asyncio

from citadels.v1.table_pb2 import ACTION_KIND_MOVED, END_REASON_FINISHED, MOVER_CLOCK
from tests.operations.cluster import two_nodes
from tests.postgres import fresh_database
from tests.services.callers import Refused, choose, refused
from tests.services.stages import duel, first_move
from tests.waiting import until

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module", params=["notify", "nats+pgbouncer"])
async def callers(request, postgres_url):
    """A caller of each node. The nodes started together on an empty database."""
    with fresh_database(postgres_url) as url:
        async with (
            two_nodes(url, pooled=request.param != "notify") as (first, second),
            first.calling() as here,
            second.calling() as there,
        ):
            yield here, there


@pytest_asyncio.fixture(loop_scope="module")
async def pair(callers):
    """Ann calls one node, and Ben the other."""
    here, there = callers
    return await here.player("Ann"), await there.player("Ben")


async def test_nodes_that_started_together_give_one_game_for_one_request(pair):
    ann, ben = pair
    made = await asyncio.gather(*(one.CreateGame(request_id="a") for one in (ann, ann.at(ben))))
    assert made[0] == made[1]
    assert list((await ann.ListGames(mine=True)).games) == [made[0].game]


async def test_a_move_on_one_node_reaches_watchers_on_the_other(pair):
    ann, ben = pair
    game_id = await duel(ann, ben)
    eyes = {"perspective": {"spectator": True}}
    seen = await asyncio.gather(ann.play(game_id), ben.play(game_id), ben.watch(game_id, **eyes))
    assert seen[0][-1].game.end_reason == END_REASON_FINISHED
    assert seen[1] == await ben.at(ann).replay(game_id)
    assert seen[2] == await ann.replay(game_id, **eyes)


async def test_a_read_after_an_acknowledged_move_sees_it(pair):
    ann, ben = pair
    game_id, chooser = await duel(ann, ben), random.Random(0)
    update = await ann.now(game_id)
    for _ in range(30):
        mover, other = (ann, ben) if update.view.prompt.seat == 1 else (ben, ann)
        update = await mover.now(game_id)
        update = await mover.answer(update, choose(update, chooser))
        assert await mover.at(other).now(game_id) == update


async def test_of_two_conflicting_moves_on_two_nodes_exactly_one_wins(pair):
    ann, ben = pair
    for _ in range(15):
        game_id = await duel(ann, ben)
        racers = ann, ann.at(ben)
        prompt, _ = [await one.now(game_id) for one in racers]  # now both nodes have it in memory
        offers = prompt.view.prompt.offers
        outcomes = await asyncio.gather(
            *(one.answer(prompt, offer.move) for one, offer in zip(racers, offers, strict=False)),
            return_exceptions=True,
        )
        won, lost = sorted(outcomes, key=lambda outcome: isinstance(outcome, Refused))
        assert (lost.code, lost.reason) == ("ABORTED", "PROMPT_CLOSED")
        assert [await one.now(game_id) for one in racers] == [won, won]


async def test_a_retry_on_the_other_node_gives_the_first_result(pair):
    ann, ben = pair
    game_id = await duel(ann, ben)
    prompt = await ann.at(ben).now(game_id)
    first = await ann.answer(prompt, first_move(prompt))
    reply = await ben.now(game_id)
    last = await ben.at(ann).answer(reply, choose(reply, random.Random(0)))
    assert await ann.at(ben).answer(prompt, first_move(prompt)) == first
    assert (await ann.now(game_id)).revision == last.revision


async def test_bots_and_clocks_act_once_and_never_early(pair):
    ann, ben = pair
    options = {"time_limit": {"seconds": 1}, "bot_pace": {"nanos": 100_000_000}}
    game_id = await duel(ann, ben, **options)
    # Each node stores an event under the first clock, so each sets a timer for it.
    await ann.LeaveGame(game_id=game_id)
    await ann.at(ben).JoinGame(game_id=game_id)
    await ben.LeaveGame(game_id=game_id)  # a bot plays his seat

    async def moves(caller):
        seen = []
        async with contextlib.aclosing(caller.updates(game_id, after_revision=0)) as updates:
            async for update in updates:
                seen.append(update)
                if sum(one.action.mover == MOVER_CLOCK for one in seen) == 2:
                    break
        return seen

    here, there = await asyncio.gather(moves(ann), moves(ann.at(ben)))
    await ann.CancelGame(game_id=game_id)
    assert here == there
    moved = [update for update in here if update.action.kind == ACTION_KIND_MOVED]
    assert {update.action.seat for update in moved} == {1, 2}
    for update in moved:
        prompt = here[update.revision - 2].view.prompt
        waited = update.time.ToMilliseconds() - here[prompt.revision - 1].time.ToMilliseconds()
        assert update.action.seat == prompt.seat
        assert waited >= (1000 if update.action.mover == MOVER_CLOCK else 100)


async def test_a_new_name_reaches_the_other_node(pair):
    ann, ben = pair
    game_id = await duel(ann, ben)

    async def name():
        return (await ben.now(game_id)).game.seats[0].name

    async def renamed():
        return await name() == "Anna"

    assert await name() == "Ann"
    await ann.RenamePlayer(name="Anna")
    await until(renamed)


async def test_a_replaced_token_stops_working_on_the_other_node(pair):
    ann, ben = pair
    game_id = await duel(ann, ben)
    thief = ann.at(ben)
    stream = thief.updates(game_id)
    prompt = await anext(stream)
    ann.token = (await ann.ReplaceToken()).token
    with refused("TOKEN_INVALID"):
        await anext(stream)
    with refused("TOKEN_INVALID"):
        await thief.answer(prompt, first_move(prompt))
    await ann.at(ben).answer(prompt, first_move(prompt))
