import asyncio
import contextlib
import json

import psycopg
import pytest
from sqlalchemy import text

from citadels.eventstore import (
    Conflict,
    EventStore,
    Milestone,
    Projection,
    Projector,
    Rejected,
)
from tests.eventstore.samples import AT, events, listing, outcomes
from tests.postgres import open_database, pgbouncer, sql
from tests.waiting import until

KINDS = ["opened", "started", "ended"]


def milestones(*kinds):
    # The clock runs backwards, which must not change a game's order.
    return [Milestone(kind, AT - KINDS.index(kind), json.dumps(kind).encode()) for kind in kinds]


async def reach(store, game_id, revision):
    """Appends a game's milestone of that number."""
    kind = KINDS[revision - 1]
    await store.append(game_id, revision, events(kind), None, listing("all"), milestones(kind))


async def play(store, game_id):
    for revision in 1, 2, 3:
        await reach(store, game_id, revision)


async def published(store):
    await store.feed.publish()
    entries = await store.feed.read(0, 10**6)
    assert [entry.position for entry in entries] == list(range(1, await store.feed.end() + 1))
    return by_game(entries)


async def again(chore):
    while True:
        await chore()
        await asyncio.sleep(0.02)


def by_game(entries):
    games = {}
    for entry in entries:
        assert json.loads(entry.payload) == entry.kind
        games.setdefault(entry.game_id, []).append(entry.kind)
    return games


@contextlib.asynccontextmanager
async def running(*loops):
    tasks = [asyncio.create_task(loop) for loop in loops]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        ends = await asyncio.gather(*tasks, return_exceptions=True)
        assert [end for end in ends if isinstance(end, Exception)] == []


def counting(url):
    """A projection that counts entries, and so shows any that it missed or applied twice."""
    sql(url, "CREATE TABLE counted (n bigint); INSERT INTO counted VALUES (0)")
    return Projection(
        "count",
        lambda connection, entries: connection.execute(
            text(f"UPDATE counted SET n = n + {len(entries)}")
        ),
        lambda connection: connection.execute(text("UPDATE counted SET n = 0")),
    )


@pytest.mark.parametrize("way", [contextlib.nullcontext, pgbouncer], ids=["direct", "pgbouncer"])
async def test_two_nodes_miss_and_repeat_nothing_under_slow_commits(way, database_url):
    sql(
        database_url,
        """CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
           AS 'BEGIN PERFORM pg_sleep(random() / 200); RETURN NULL; END';
           CREATE CONSTRAINT TRIGGER slow AFTER INSERT OR DELETE ON outbox INITIALLY DEFERRED
           FOR EACH ROW EXECUTE FUNCTION dawdle()""",
    )
    projection, read = counting(database_url), []
    late = [{"game_id": "late", "revision": 1, "events": [[AT, 1, 0]]}]
    late[0]["milestones"] = [["opened", AT, "opened"]]

    with way(database_url) as url, psycopg.connect(database_url) as long_transaction:
        long_transaction.execute("SELECT append_events('late', %s)", [json.dumps(late)])
        async with open_database(url) as one, open_database(url) as other:
            stores = [EventStore(one), EventStore(other)]
            projectors = [
                Projector(database, store.feed, projection)
                for database, store in zip((one, other), stores, strict=True)
            ]

            async def follow():
                read.extend(await stores[0].feed.read(len(read), 7))

            chores = [follow, *(s.feed.publish for s in stores), *(p.catch_up for p in projectors)]
            async with running(*map(again, chores)):
                for first in range(0, 40, 10):
                    games = range(first, first + 10)
                    await asyncio.gather(*(play(stores[n % 2], f"g{n}") for n in games))
                    await projectors[0].rebuild()
                await until(lambda: len(read) >= 120)
                long_transaction.commit()
                await until(lambda: len(read) >= 121)
                await projectors[1].catch_up()
                assert await projectors[0].lag() == 0
    assert by_game(read) == {f"g{n}": KINDS for n in range(40)} | {"late": ["opened"]}
    assert sql(database_url, "TABLE counted") == [(121,)]


async def test_a_milestone_is_stored_with_its_events_or_not_at_all(store):
    await reach(store, "g", 1)
    assert await outcomes(
        store.append("g", 3, events(1), None, milestones=milestones("ended")),
        store.append("h", 1, events("\0"), None, milestones=milestones("opened")),
        store.append("i", 1, events(1), None, milestones=[Milestone("opened", AT, b"1],[")]),
    ) == [Conflict, Rejected, Rejected]
    assert await published(store) == {"g": ["opened"]}


async def test_pruning_keeps_entries_and_the_id_can_be_used_again(store):
    await play(store, "g")
    await store.prune(["g"])
    assert await published(store) == {"g": KINDS}
    await store.append("g", 1, events(1), None, None, [Milestone("opened", AT + 9, b'"opened"')])
    assert await published(store) == {"g": [*KINDS, "opened"]}


async def test_a_projection_that_fails_keeps_its_rows_and_checkpoint(database, database_url, store):
    count = counting(database_url)

    def apply_and_fail(connection, entries):
        count.apply(connection, entries)
        raise ZeroDivisionError

    await play(store, "g")
    await store.feed.publish()
    failing = Projector(database, store.feed, Projection("count", apply_and_fail, count.reset))
    assert await outcomes(failing.catch_up()) == [ZeroDivisionError]
    assert (await failing.lag(), sql(database_url, "TABLE counted")) == (3, [(0,)])

    sound = Projector(database, store.feed, count)
    await sound.catch_up()
    sql(database_url, "UPDATE counted SET n = 99")
    assert await outcomes(failing.rebuild()) == [ZeroDivisionError]
    assert sql(database_url, "TABLE counted") == [(99,)]
    assert await sound.rebuild() == 3
    assert sql(database_url, "TABLE counted") == [(3,)]
