"""A real primary and its synchronous standby."""

import asyncio
import contextlib
import gc

import pytest

from citadels.cli.postgres import PrivatePostgres
from citadels.eventstore import Conflict, EventStore, Heartbeat, Unavailable
from citadels.eventstore.database import CONNECTIONS
from tests.eventstore.samples import events, outcomes, values
from tests.postgres import fresh_database, open_database, sql
from tests.relay import Relay
from tests.replicas import promote, standby_of
from tests.waiting import until

BACKENDS = "SELECT pid, wait_event FROM pg_stat_activity WHERE application_name = 'citadels'"


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    with contextlib.ExitStack() as stack:
        primary = stack.enter_context(PrivatePostgres(folder / "primary"))
        yield primary, standby_of(primary, folder / "standby", stack)


@pytest.fixture
async def url(pair):
    """A database whose game "g" has one event."""
    with fresh_database(pair[0].url) as url:
        async with open_database(url) as database:
            await database.migrate()
            await EventStore(database).append("g", 1, events(1), None)
        yield url
        pair[1].start()


def waiting_for_standby(url):
    return [pid for pid, event in sql(url, BACKENDS) if event == "SyncRep"]


async def test_a_commit_that_the_standby_lacks_stays_unseen_and_piles_nothing_up(pair, url):
    async with open_database(url) as one, open_database(url) as other:
        writer, reader, heartbeat = EventStore(one), EventStore(other), Heartbeat(one)
        await asyncio.gather(writer.append("g", 2, events(2), None), reader.read("g"))
        pair[1].stop()
        one.timeout = 1
        with pytest.raises(Unavailable, match="standby may be down"):
            await writer.append("g", 3, events(3), None)
        await until(lambda: waiting_for_standby(url))
        one.timeout = 0.05
        for number in range(3 * CONNECTIONS):
            retry = writer.append("g", 3, events(3), None)
            new = writer.append(f"new {number}", 1, events(1), None)
            assert set(await outcomes(retry, new, heartbeat.beat())) == {Unavailable}
        assert await values(reader, "g") == [1, 2]
        gc.collect()  # which closes a connection that was cancelled while psycopg opened it
        await until(lambda: len(sql(url, BACKENDS)) <= 3)  # the reader, the append and a new one

        pair[1].start()
        one.timeout = 30
        assert await outcomes(writer.append("g", 3, events(3), None)) == [Conflict]
        assert await values(reader, "g") == [1, 2, 3]


@pytest.mark.parametrize("trouble", ["cancel", "restart"])
async def test_a_wait_that_is_cut_short_shows_nothing_until_the_standby_is_back(trouble, pair, url):
    primary, standby = pair
    async with open_database(url) as database:
        store = EventStore(database)
        await asyncio.gather(store.append("g", 2, events(2), None), store.read("g"))
        standby.stop()
        append = asyncio.create_task(store.append("g", 3, events(3), None))
        [pid] = await until(lambda: waiting_for_standby(url))
        if trouble == "cancel":
            sql(url, "SELECT pg_cancel_backend(%s)", [pid])
        else:
            primary.stop(immediate=True)
            primary.start()
        assert await outcomes(append) == [Unavailable]
        assert sql(url, "SELECT max(revision) FROM events") == [(3,)]  # what PostgreSQL shows
        database.timeout = 0.3
        assert await outcomes(store.read("g")) == [Unavailable]
        standby.start()
        database.timeout = 30
        assert await values(store, "g") == [1, 2, 3]


async def test_connections_that_reached_a_read_only_server_are_not_kept(pair, url):
    name = url.partition("?")[0].rpartition("/")[2]
    standby_url = pair[1].url.replace("/postgres?", f"/{name}?")
    async with Relay(standby_url) as proxy:
        for more in "", "&target_session_attrs=any":  # a pooler may hide what the server is
            proxy.target = standby_url
            async with open_database(proxy.url + more) as database:
                store = EventStore(database)
                assert set(await outcomes(*(store.read("g") for _ in range(9)))) == {Unavailable}
                proxy.target = url
                await asyncio.gather(*(store.postpone("g", 0) for _ in range(9)))
    async with open_database(standby_url, read_only=True) as database:
        assert await values(EventStore(database), "g") == [1]


async def test_a_url_of_several_hosts_gets_past_silent_ones_and_follows_a_promotion(tmp_path):
    with contextlib.ExitStack() as stack:
        primary = stack.enter_context(PrivatePostgres(tmp_path / "primary"))
        standby = standby_of(primary, tmp_path / "standby", stack)
        async with Relay(primary.url) as first, Relay(standby.url) as second:
            hosts = f"postgres://citadels@{first.address},{second.address}/postgres?sslmode=disable"
            async with open_database(hosts) as database:
                await database.migrate()
                store = EventStore(database)
                await store.append("g", 1, events(1), None)
                standby.stop()
                lost = asyncio.create_task(store.append("g", 2, events("lost"), None))
                await until(lambda: waiting_for_standby(primary.url))
                primary.stop(immediate=True)
                assert await outcomes(lost) == [Unavailable]
                standby.start()
                promote(standby)
                first.target = standby.url
                first.flowing.clear()  # it takes connections, and never answers
                await store.append("g", 2, events(2), None)
                assert await values(store, "g") == [1, 2]
