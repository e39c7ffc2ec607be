"""Where a table comes from, and whether it is rated."""

import pytest
from msgspec.structs import replace

from citadels import engine
from citadels.services.games import lists
from citadels.tables import seating
from citadels.tables.table import Occupant, evolve
from citadels.tables.verify import Verifier
from citadels.v1 import table_pb2 as pb
from tests.services.callers import refused
from tests.services.stages import RATED, finished, lobby, rated_duel
from tests.tables.tables import finish, record_of, run, seeded


def hostless(**fields):
    setup = engine.check(engine.Setup(seats=2))
    history = [evolve(None, replace(seeded(time_limit=1), host="", setup=setup, **fields), 0)]
    run(
        history,
        0,
        lambda change: seating.start_with(change, [Occupant("ann"), Occupant(bot="greedy")]),
    )
    return history


def test_only_an_exhibition_is_listed_as_one():
    exhibition, paired = hostless(), hostless(origin="tournament", tournament="cup", rated=True)
    assert lists.EXHIBITION in lists.listing(exhibition[-1]).labels
    assert lists.EXHIBITION not in lists.listing(paired[-1]).labels
    assert lists.PAST_EXHIBITIONS not in lists.listing(finish(paired)[-1]).labels

    list(verifier := Verifier(record_of(paired)))
    outline = verifier.history[-1].outline
    assert (outline.origin, outline.tournament, outline.rated) == ("tournament", "", False)


@pytest.mark.parametrize(
    ("fields", "saying"),
    [
        ({"options": {"rated": True}}, "time limit"),
        ({"options": RATED, "seed": "mine"}, "nobody knows"),
        ({"options": RATED, "position": {"seats": [{}] * 4}}, "nobody knows"),
    ],
)
async def test_a_rated_table_needs_a_clock_and_an_unknown_deal(ann, fields, saying):
    with refused("BAD_REQUEST", saying):
        await ann.CreateGame(**fields)


async def test_a_rated_game_is_cancelled_only_before_its_start(ann, ben):
    await ann.CancelGame(game_id=await lobby(ann, **RATED))
    game_id = await rated_duel(ann, ben)
    await ben.LeaveGame(game_id=game_id)
    game = (await ann.now(game_id)).game
    assert (game.rated, game.origin, game.cancellable) == (True, pb.GAME_ORIGIN_HOSTED, False)
    with refused("RATED_GAME"):
        await ann.CancelGame(game_id=game_id)


async def test_a_rematch_is_rated_too_but_no_fork_or_import(ann):
    game_id = await finished(ann, {"seats": 2}, seed="", **RATED)
    assert (await ann.RematchGame(game_id=game_id)).game.rated
    with refused("BAD_REQUEST", "nobody knows"):
        await ann.ForkGame(game_id=game_id, revision=9, options=RATED)
    record = (await ann.ExportGame(game_id=game_id)).record
    claimed = record.replace(b'"type":"created"', b'"type":"created","rated":true')
    assert claimed != record
    assert not (await ann.ImportGame(record=claimed)).game.rated
