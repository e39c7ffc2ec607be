"""Runs only when CITADELS_TEST_CITUS_URL names a coordinator with two or more workers.

It leaves that database migrated and distributed, and removes the games that it made.
"""

import asyncio
import os
import uuid

import psycopg
import pytest

from citadels.eventstore import Conflict, EventStore, Heartbeat, Rejected
from citadels.services.migrations import SERVICE_TABLES
from citadels.services.runtime.server_key import server_key
from tests.eventstore.samples import AT, events, listing, on_list, outcomes, values
from tests.eventstore.test_feed import KINDS, by_game, reach
from tests.postgres import open_database, sql

URL = os.environ.get("CITADELS_TEST_CITUS_URL")


@pytest.mark.skipif(not URL, reason="CITADELS_TEST_CITUS_URL names no Citus cluster")
async def test_the_store_keeps_its_promises_on_citus():
    run = uuid.uuid4().hex
    game_ids = [f"{run} {number:02}" for number in range(60)]
    commits = []

    async def append_all(store, revision, *more):
        appends = (store.append(game_id, revision, events(revision), *more) for game_id in game_ids)
        return await outcomes(*appends)

    async with open_database(URL) as early, open_database(URL) as late:
        await early.migrate(SERVICE_TABLES)
        running = EventStore(early)
        assert set(await append_all(running, 1, None, listing(run))) == {None}
        await late.distribute()
        await late.distribute()
        store = EventStore(late, on_commit=lambda rows, seconds: commits.append(rows))
        assert set(await append_all(running, 2, None)) == {None}
        assert set(await append_all(store, 3, -1, listing(run, sort_key=1))) == {None}

        holders = f"SELECT count(*) FROM %s WHERE game_id LIKE '{run}%%' AND revision = 3"
        by_worker = sql(
            URL,
            "SELECT sum(result::int) FROM run_command_on_placements('events', %s)"
            " GROUP BY nodename, nodeport",
            [holders],
        )
        assert len(by_worker) >= 2
        assert sorted(commits) == sorted(count for (count,) in by_worker)

        first, second, third, *_ = game_ids
        assert await outcomes(
            store.append(first, 4, events(4), -1),
            store.append(first, 4, events("lost"), None),
            store.append(second, 5, events("gap"), None),
            store.append(third, 4, events("\0"), None),
            store.append("\0", 1, events(1), None),
        ) == [None, Conflict, Conflict, Rejected, Rejected]
        assert await values(store, first) == [1, 2, 3, 4]
        assert await store.heads([first, second]) == {first: (4, AT), second: (3, AT)}
        assert await on_list(store, run) == game_ids[::-1]
        assert [line.game_id for line in await store.listed(run, (1, third), 1)] == [second]
        assert await store.count(run) == len(game_ids)
        assert await store.reproject(first, 4, None, listing(f"{run} rebuilt"))
        assert await on_list(store, f"{run} rebuilt") == [first]
        await store.postpone(second, 0)
        assert set(await store.due(-1, 10**6)) & set(game_ids) == set(game_ids[2:])
        assert set(game_ids) <= {game_id async for game_id in store.stream_ids()}
        await Heartbeat(late).beat()
        assert await server_key(early) == await server_key(late)

        for change in ["UPDATE events SET payload = '1'", "DELETE FROM events", "TRUNCATE events"]:
            with (
                psycopg.connect(URL) as connection,
                connection.transaction(force_rollback=True),
                pytest.raises(psycopg.IntegrityError, match="append-only"),
            ):
                connection.execute(change)
        await store.prune(game_ids)
        assert await store.read(first) == await on_list(store, run) == []
        assert await store.heads(game_ids) == {}


@pytest.mark.skipif(not URL, reason="CITADELS_TEST_CITUS_URL names no Citus cluster")
async def test_the_feed_keeps_its_promises_on_citus():
    game_ids = [uuid.uuid4().hex for _ in range(30)]
    async with open_database(URL) as one, open_database(URL) as other:
        await one.distribute()
        await other.migrate()
        stores = EventStore(one), EventStore(other)
        start = await stores[0].feed.end()
        for revision in 1, 2, 3:
            appends = [
                reach(stores[number % 2], game_id, revision)
                for number, game_id in enumerate(game_ids)
            ]
            await asyncio.gather(*appends, *(store.feed.publish() for store in stores))
        await asyncio.gather(*(store.feed.publish() for store in stores))
        entries = await stores[1].feed.read(start, 10**6)
        assert [entry.position - start for entry in entries] == list(range(1, len(entries) + 1))
        ours = [entry for entry in entries if entry.game_id in game_ids]
        assert by_game(ours) == dict.fromkeys(game_ids, KINDS)

        first = game_ids[0]
        assert await outcomes(stores[0].append(first, 4, events(4), None, follows=AT - 1)) == [
            Conflict
        ]
        await stores[0].cut(first, 2)
        await stores[0].append(first, 3, events(3), None, follows=AT)
        await stores[0].prune(game_ids)
