"""`WatchFeed`."""

import asyncio
from contextlib import aclosing

from citadels.services.presenting import feed as presenting
from citadels.v1.feed_pb2 import FEED_KIND_ENDED, FEED_KIND_OPENED, FEED_KIND_STARTED
from tests.postgres import sql
from tests.services.callers import refused
from tests.services.stages import abandoned_duel, lobby
from tests.waiting import PATIENCE

WHOLE_GAME = FEED_KIND_OPENED, FEED_KIND_STARTED, FEED_KIND_ENDED


async def so_far(caller, **fields):
    return [one.entry async for one in caller.WatchFeed(no_follow=True, **fields)]


async def next_entries(stream, count):
    entries = []
    async with asyncio.timeout(PATIENCE):
        while len(entries) < count:
            if (message := await anext(stream)).HasField("entry"):
                entries.append(message.entry)
    return entries


async def test_it_gives_public_milestones_in_order_and_goes_on_live(node, anyone, ann, ben):
    first = await abandoned_duel(ann, ben)
    async with node() as other, aclosing(other.WatchFeed()) as stream:
        entries = await next_entries(stream, 3)
        assert (await anext(stream)).position == 3
        await abandoned_duel(ann, ben, private=True)
        await ben.RematchGame(game_id=first)
        second = await abandoned_duel(ann, ben)
        entries += await next_entries(stream, 3)
    expected = [(game_id, kind) for game_id in (first, second) for kind in WHOLE_GAME]
    assert [(entry.game.id, entry.kind) for entry in entries] == expected
    assert entries[-1].game == (await ann.now(second)).game
    assert entries[-1].time == entries[-1].game.end_time
    assert await so_far(ann) == entries
    resumed = await so_far(anyone, after_position=entries[2].position, after_game_id=first)
    assert resumed == entries[3:]
    await ben.ErasePlayer()
    assert [seat.name for seat in (await so_far(anyone))[1].game.seats] == ["Ann", ""]


async def test_it_reads_on_past_pages_of_private_games(anyone, ann, monkeypatch):
    monkeypatch.setattr("citadels.services.feed.public._PAGE", 2)
    made = [await lobby(ann, private=number not in (0, 5, 6)) for number in range(9)]
    assert [entry.game.id for entry in await so_far(anyone)] == [made[0], made[5], made[6]]


async def test_live_readers_share_one_encoding_of_an_entry(anyone, ann, monkeypatch):
    encoded, entry = [], presenting._entry
    monkeypatch.setattr(presenting, "_entry", lambda *x: encoded.append(x) or entry(*x))
    streams = [anyone.WatchFeed() for _ in range(5)]
    for stream in streams:
        await anext(stream)
    game_id = await lobby(ann)
    for stream in streams:
        assert (await next_entries(stream, 1))[0].game.id == game_id
        await stream.aclose()
    assert len(encoded) == 1


async def test_it_can_start_at_the_end(anyone, ann):
    await lobby(ann)
    await so_far(anyone)
    async with aclosing(anyone.WatchFeed(from_end=True)) as stream:
        assert (await anext(stream)).position == 1
        game_id = await lobby(ann)
        assert [entry.game.id for entry in await next_entries(stream, 1)] == [game_id]


async def test_a_position_that_the_feed_lacks_is_refused(anyone, ann):
    public, private = await lobby(ann), await lobby(ann, private=True)
    for position in 3, -1, 2**63 - 1:
        with refused("UNKNOWN_FEED_POSITION", "ends at position 2"):
            await so_far(anyone, after_position=position)
    for position, game_id in (1, private), (2, private), (0, public):
        with refused("UNKNOWN_FEED_POSITION", "restored"):
            await so_far(anyone, after_position=position, after_game_id=game_id)
    with refused("UNKNOWN_FEED_POSITION", "restored"):
        await so_far(anyone, after_position=1, after_game_id=public, after_time={"seconds": 1})


async def test_an_open_stream_ends_when_the_feed_goes_back(anyone, ann, database_url):
    await lobby(ann)
    await lobby(ann)
    async with aclosing(anyone.WatchFeed()) as stream:
        await next_entries(stream, 2)
        sql(database_url, "DELETE FROM feed WHERE position = 2; UPDATE feed_head SET position = 1")
        await lobby(ann)
        await lobby(ann)
        with refused("UNKNOWN_FEED_POSITION", "restored"):
            await next_entries(stream, 1)
