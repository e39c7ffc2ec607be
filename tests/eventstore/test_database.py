import asyncio
import contextlib
import traceback

import pytest

from citadels.eventstore import (
    Conflict,
    Database,
    EventStore,
    Heartbeat,
    InvalidUrl,
    Rejected,
    SchemaTooNew,
    StoreError,
    Unavailable,
)
from tests.eventstore.samples import events, listing, on_list, outcomes, values
from tests.postgres import free_port, open_database, pgbouncer, sql
from tests.relay import Relay


async def start_together(url):
    async with contextlib.AsyncExitStack() as stack:
        nodes = [await stack.enter_async_context(open_database(url)) for _ in range(4)]
        return await outcomes(*(node.migrate() for node in nodes))


async def test_every_usual_spelling_of_a_url_connects(database_url):
    for revision, scheme in enumerate(["postgres", "postgresql", "postgresql+psycopg"], 1):
        async with open_database(database_url.replace("postgresql", scheme, 1)) as database:
            await EventStore(database).append("g", revision, events(scheme), None)
    assert sql(database_url, "SELECT count(*) FROM events") == [(3,)]


@pytest.mark.parametrize(
    ("url", "error"),
    [
        ("postgres://ann:hunter2@127.0.0.1:{port}/games", Unavailable),
        ("postgres://ann@127.0.0.1:{port}/games?password=hunter2", Unavailable),
        ("postgres://ann:x@hunter2@127.0.0.1:{port}/games", InvalidUrl),
        ("postgres://ann:1/hunter2@127.0.0.1:{port}/games", InvalidUrl),
        ("postgres://ann:hunter2%zz@127.0.0.1:{port}/games", InvalidUrl),
        ("postgres://ann:hunter2@127.0.0.1:port/games", InvalidUrl),
        ("mysql://ann:hunter2@127.0.0.1:{port}/games", InvalidUrl),
        ("password=hunter2", InvalidUrl),
    ],
)
async def test_a_bad_or_dead_url_is_refused_without_its_password(url, error):
    async def connect():
        async with open_database(url.format(port=free_port())) as database:
            assert "hunter2" not in repr(database)
            await database.migrate()

    with pytest.raises(error) as refusal:
        await connect()
    told = "".join(traceback.format_exception(refusal.value))
    assert "hunter2" not in told


async def test_an_unreachable_database_is_named_with_the_cause(database_url):
    async with open_database(database_url.replace("/test_", "/absent_")) as database:
        with pytest.raises(
            Unavailable, match=r'unavailable: .*database "absent_\d+" does not exist'
        ):
            await database.migrate()


async def test_nodes_start_together_on_an_empty_database(empty_database_url):
    assert await start_together(empty_database_url) == [None] * 4
    assert sql(empty_database_url, "SELECT count(*) FROM heartbeat") == [(1,)]


async def test_a_newer_schema_is_refused(database, database_url):
    sql(database_url, "UPDATE citadels_version SET version_num = '9999'")
    with pytest.raises(SchemaTooNew, match="9999"):
        await database.migrate()


async def test_distributing_without_citus_says_what_is_missing(database):
    with pytest.raises(Rejected, match="no Citus"):
        await database.distribute()


async def test_everything_works_through_pgbouncer(empty_database_url):
    with pgbouncer(empty_database_url) as url:
        assert await start_together(url) == [None] * 4
        async with open_database(url) as database:
            store = EventStore(database)
            for revision in range(1, 13):  # psycopg would prepare a statement at its fifth use
                await store.append("g", revision, events(revision), None)
                await asyncio.gather(Heartbeat(database).beat(), store.read("g"), store.due(0, 1))
            assert await values(store, "g") == list(range(1, 13))
            assert await store.reproject("g", 12, None, listing("all"))
            assert await on_list(store, "all") == ["g"]
            await store.prune(["g"])
            assert await store.read("g") == []


async def test_a_commit_whose_reply_is_lost_is_unavailable_and_stored_once(database_url):
    async with Relay(database_url) as relay, open_database(relay.url) as database:
        store = EventStore(database)
        await store.append("g", 1, events(1), None)
        relay.cut_replies = True
        assert await outcomes(store.append("g", 2, events(2), None)) == [Unavailable]
        relay.cut_replies = False
        assert await outcomes(store.append("g", 2, events(2), None)) == [Conflict]
        assert await values(store, "g") == [1, 2]


async def test_a_hung_database_is_unavailable_until_it_answers_again(database_url):
    async with Relay(database_url) as relay, open_database(relay.url) as database:
        store = EventStore(database)
        await store.append("g", 1, events(1), None)
        relay.flowing.clear()
        database.timeout = 0.1
        appends = [store.append(f"g{number}", 1, events(1), None) for number in range(500)]
        reads = [store.read("g") for _ in range(20)]  # more than there are connections
        assert set(await outcomes(*appends, *reads)) == {Unavailable}
        relay.flowing.set()
        database.timeout = 30
        await store.append("g", 2, events(2), None)
        assert await values(store, "g") == [1, 2]


async def test_closing_ends_the_calls_that_a_hung_database_holds(database_url):
    async with Relay(database_url) as relay:
        database = Database(relay.url, timeout=1e6)
        await database.migrate()
        relay.flowing.clear()
        append = asyncio.create_task(EventStore(database).append("g", 1, events(1), None))
        await asyncio.sleep(0.05)
        await database.close()
        assert await outcomes(append) == [Unavailable]


async def test_one_failure_renews_every_cut_connection(store, database_url):
    await asyncio.gather(*(store.read("g") for _ in range(4)))
    sql(
        database_url,
        "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity"
        " WHERE datname = current_database() AND application_name = 'citadels'",
    )
    with contextlib.suppress(StoreError):
        await store.read("g")
    assert await asyncio.gather(*(store.read("g") for _ in range(4))) == [[]] * 4
