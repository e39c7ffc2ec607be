import asyncio

from citadels.client import LineOfPlay
from citadels.v1 import table_pb2 as pb
from tests.services.callers import refused
from tests.services.stages import stored

SEATS = [{"characters": ["king"], "city": ["manor"]}, {"characters": ["merchant"]}]


async def test_a_take_back_is_one_event_on_any_node_and_safe_to_retry(node, ann, ben, database_url):
    options = {"start_when_full": True, "time_limit": {"seconds": 600}}
    game = {"game_id": (await ann.CreateGame(position={"seats": SEATS}, options=options)).game.id}
    await ben.JoinGame(**game)
    asked = await ann.now(game["game_id"])
    gathered = await ann.answer(asked, "take_gold")
    assert (asked.view.prompt.take_back_revision, gathered.view.prompt.take_back_revision) == (
        0,
        gathered.revision,
    )
    assert (await ben.now(game["game_id"])).view.prompt.take_back_revision == 0
    with refused("TAKE_BACK_NOT_ALLOWED", "your own"):
        await ben.TakeBack(**game, revision=gathered.revision)
    with refused("BAD_REQUEST", "revision"):
        await ann.TakeBack(**game)

    before = stored(database_url)
    async with node() as other:
        first, again = await asyncio.gather(
            *(one.TakeBack(**game, revision=gathered.revision) for one in (ann, ann.at(other)))
        )
    undone = first.update
    assert (again, stored(database_url)) == (first, before + 1)
    assert (undone.action.kind, undone.action.undone_revision) == (
        pb.ACTION_KIND_TAKEN_BACK,
        gathered.revision,
    )
    assert (undone.view.seats, undone.view.prompt.offers) == (
        asked.view.seats,
        asked.view.prompt.offers,
    )
    assert undone.view.prompt.deadline == gathered.view.prompt.deadline
    assert await ann.answer(asked, "take_gold") == gathered  # a late retry does not move again
    with refused("PROMPT_CLOSED"):
        await ann.answer(gathered, "end")

    update = undone
    for line in "income", "take_gold", "end":
        update = await ann.answer(update, line)
    line, replayed = LineOfPlay(), await ben.replay(game["game_id"])
    standing = [one.revision for each in replayed for one in line.add(each)]
    assert set(range(1, update.revision + 1)) - set(standing) == {
        gathered.revision,
        undone.revision,
    }
    assert standing == sorted(standing)
