"""A real backup, restored under two nodes that go on serving."""

import asyncio
import contextlib

import pytest

from citadels.client import CitadelsError, Client
from citadels.services.runtime import heartbeat
from tests.operations.processes import Node, succeeds
from tests.postgres import sql
from tests.replicas import back_up, restore
from tests.services.callers import refused
from tests.services.stages import first_move
from tests.waiting import until

POSITION = {
    "seats": [{"characters": ["king"]}, {"characters": ["bishop"]}],
    "deck": ["temple", "manor"],
}


def never_beat():
    """Leaves each game to prove its own history, as when less than one beat is lost."""
    from citadels.services.node import run

    run.BEAT_SECONDS = heartbeat.BEAT_SECONDS = 10**6


def known(update):
    return {"revision": update.revision, "time": update.time}


async def at_kings_turn(ann, ben):
    made = await ann.CreateGame(position=POSITION, options={"start_when_full": True})
    await ben.JoinGame(game_id=made.game.id)
    return await ann.now(made.game.id)


@contextlib.asynccontextmanager
async def site(url, patch=None):
    with Node(url, patch=patch) as first, Node(url, patch=patch) as second:
        await asyncio.gather(first.ready(), second.ready())
        async with first.calling() as one, second.calling() as other:
            ann, ben = await one.player("Ann"), await one.player("Ben")
            yield first, ann, ann.at(other), ben
        assert first.errors == second.errors == []


async def test_a_move_is_never_stored_on_top_of_another_history(database_url, tmp_path):
    async with site(database_url, never_beat) as (first, ann, elsewhere, ben):
        turn = await at_kings_turn(ann, ben)
        watched = await at_kings_turn(ann, ben)
        await back_up(database_url, tmp_path / "dump")
        drawn = await ann.answer(turn, "draw")
        await ann.answer(watched, "draw")
        stream = ben.updates(watched.game_id)
        await anext(stream)
        await restore(database_url, tmp_path / "dump")
        taken = await elsewhere.answer(turn, "take_gold")
        await elsewhere.answer(watched, "take_gold")
        assert taken.revision == drawn.revision

        with refused("NOT_ON_OFFER"):
            await ann.answer(drawn, first_move(drawn))
        assert await ann.now(turn.game_id) == taken
        with refused("DATABASE_WENT_BACK"):
            await anext(stream)

        lost = {"game_id": turn.game_id, "known": known(drawn)}
        for _ in "while the other prompt is open", "and once it is closed":
            with refused("HISTORY_LOST"):
                await ann.MakeMove(prompt_revision=drawn.revision, notation="end", **lost)
            with refused("HISTORY_LOST"):
                await anext(ann.WatchGame(after_revision=drawn.revision, **lost))
            await ann.MakeMove(
                game_id=turn.game_id,
                prompt_revision=taken.revision,
                notation="end",
                known=known(taken),
            )
        await anext(ann.WatchGame(game_id=turn.game_id, known=known(taken)))
        went_back = {entry["game"] for entry in first.logs if entry["event"] == "game went back"}
        assert went_back == {turn.game_id, watched.game_id}
    assert await succeeds("db", "check", "--database-url", database_url) == "Games that fold: 2.\n"


async def test_nodes_forget_what_was_lost_and_clients_start_from_the_present(
    database_url, tmp_path
):
    async with site(database_url) as (first, ann, elsewhere, ben):
        turn, untouched = await at_kings_turn(ann, ben), await at_kings_turn(ann, ben)
        await back_up(database_url, tmp_path / "dump")
        newcomer = await ann.player("Cy")
        await ben.RenamePlayer(name="Benjamin")
        quiet = ben.updates(untouched.game_id)
        assert (await anext(quiet)).game.seats[1].name == "Benjamin"
        beats = sql(database_url, "SELECT node, beats FROM node_beats")
        await until(
            lambda: not set(beats) & set(sql(database_url, "SELECT node, beats FROM node_beats"))
        )

        async with Client(first.address, token=ann.token) as client:
            restarts = []
            updates = client.watch_game(turn.game_id, on_restart=lambda: restarts.append(True))
            await anext(updates)
            drawn = await client.make_move(turn, "draw")
            await restore(database_url, tmp_path / "dump")
            with refused("DATABASE_WENT_BACK"):
                await anext(quiet)
            assert await anext(updates) == drawn  # it was on its way
            assert (await anext(updates), restarts) == (turn, [True])
            with pytest.raises(CitadelsError, match="gone back"):
                await client.make_move(drawn, first_move(drawn))
            taken = await elsewhere.answer(turn, "take_gold")
            assert await anext(updates) == taken
            await updates.aclose()

        assert taken.game.seats[1].name == "Ben"
        with refused("TOKEN_INVALID"):
            await newcomer.answer(turn, "take_gold")
        assert [entry["event"] for entry in first.logs].count("database went back") == 1
