import asyncio
import time

from citadels.eventstore import Heartbeat
from tests.postgres import sql

HOUR = 3_600_000


def database_time(url):
    return sql(url, "SELECT (extract(epoch FROM now()) * 1000)::bigint")[0][0]


async def test_the_clock_is_postgresqls_whatever_the_hosts_says(
    database, database_url, monkeypatch
):
    for wrong_time in (0, 2 * time.time_ns()):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time_ns", lambda wrong=wrong_time: wrong)
            heartbeat = Heartbeat(database)
        started = database_time(database_url)
        await heartbeat.beat()
        # It may be off by the beat's round trip, and by rounding.
        slack = database_time(database_url) - started + 5
        assert started - slack <= heartbeat.now() <= database_time(database_url) + slack


async def test_silence_from_all_nodes_is_one_outage_that_every_node_learns(database, database_url):
    one, other = Heartbeat(database, silence_ms=HOUR), Heartbeat(database, silence_ms=HOUR)
    await one.beat()
    await other.beat()
    assert one.outages == other.outages == []
    [(start,)] = sql(
        database_url, f"UPDATE heartbeat SET at_ms = at_ms - {HOUR + 1} RETURNING at_ms"
    )
    await one.beat()
    [(end,)] = sql(database_url, "SELECT at_ms FROM heartbeat")
    await other.beat()
    assert one.outages == other.outages == [(start, end)]


async def test_only_the_latest_outages_are_kept(database, database_url):
    heartbeat = Heartbeat(database)
    old = [[number, number] for number in range(100)]
    sql(database_url, f"UPDATE heartbeat SET at_ms = 100, outages = '{old}'")
    await heartbeat.beat()
    assert [start for start, _ in heartbeat.outages] == list(range(1, 101))


async def test_a_lost_beat_shows_that_the_database_went_back_whoever_beats_first(
    database, database_url
):
    rewinds = []
    one = Heartbeat(database, on_rewind=lambda: rewinds.append(True))
    await asyncio.gather(*(one.beat() for _ in range(50)))
    assert sql(database_url, "SELECT beats FROM node_beats") == [(1,)]  # they all shared one
    await one.beat()
    assert not rewinds
    sql(database_url, "UPDATE node_beats SET beats = 1")
    await Heartbeat(database).beat()
    await one.beat()
    await one.beat()
    assert rewinds == [True]
