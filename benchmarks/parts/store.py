"""Durable appends to many games, beside the `eventsourcing` library's recorder."""

import asyncio
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import LiteralString

from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict

from benchmarks.figures import Figure
from benchmarks.meter import Meter, Usage
from benchmarks.rig import Miscount, Rig
from benchmarks.scripts import script
from citadels.eventstore import Database, EventStore, NewEvent
from citadels.tables import events

_GAMES = 256


async def measure(rig: Rig) -> list[Figure]:
    seconds, pools = (1.0, (4, 16)) if rig.quick else (3.0, (1, 4, 16, 64))
    payloads = [events.encode(events.Moved(play)) for play in script(0).events[1:]]
    ours = await our_append(rig, payloads, 2 * seconds)
    tries = [their_append(rig, payloads, seconds, threads) for threads in pools]
    theirs = min(tries, key=lambda usage: usage.wall)
    ratio = theirs.wall / ours.wall
    our_cpu, their_cpu = (1e6 * (usage.load + usage.postgres) for usage in (ours, theirs))
    return [
        Figure("appends_per_s", "Our store's appends", 1 / ours.wall, "a second"),
        Figure("eventsourcing_appends_per_s", "`eventsourcing`'s", 1 / theirs.wall, "a second"),
        Figure("store_vs_eventsourcing", "Ours over `eventsourcing`'s", ratio, "×", least=5),
        Figure("append_cpu_us", "CPU for our append, with PostgreSQL's", our_cpu, "µs"),
        Figure("eventsourcing_append_cpu_us", "CPU for `eventsourcing`'s", their_cpu, "µs"),
    ]


async def our_append(rig: Rig, payloads: Sequence[bytes], seconds: float) -> Usage:
    database = Database(rig.url)
    store = EventStore(database)

    async def append_to(game_id: str) -> int:
        revision = 0
        while time.perf_counter() < until:
            revision += 1
            payload = payloads[revision % len(payloads)]
            event = NewEvent(time.time_ns() // 1_000_000, events.FORMAT, payload)
            await store.append(game_id, revision, [event], due)
        return revision

    try:
        await database.migrate()
        due = time.time_ns() // 1_000_000
        meter, until = Meter(None, rig.postgres), time.perf_counter() + seconds
        appends = await asyncio.gather(*(append_to(uuid.uuid4().hex[:16]) for _ in range(_GAMES)))
        return _checked(rig, meter.read(), sum(appends), "events")
    finally:
        await database.close()


def their_append(rig: Rig, payloads: Sequence[bytes], seconds: float, threads: int) -> Usage:
    """The recorder blocks, so the games are shared among threads, each with a connection."""
    at = {name: str(value) for name, value in conninfo_to_dict(rig.url).items()}
    datastore = PostgresDatastore(
        at["dbname"], at["host"], at["port"], at["user"], "", pool_size=threads
    )

    def append_to(games: int) -> int:
        ids, appends = [uuid.uuid4() for _ in range(games)], 0
        while time.perf_counter() < until:
            version, game = divmod(appends, games)
            payload = payloads[version % len(payloads)]
            recorder.insert_events([StoredEvent(ids[game], version, "moved", payload)])
            appends += 1
        return appends

    rig.sql("DROP TABLE IF EXISTS stored_events")
    with closing(datastore), ThreadPoolExecutor(threads) as pool:
        recorder = PostgresAggregateRecorder(datastore)
        recorder.create_table()
        datastore.pool.wait()
        meter, until = Meter(None, rig.postgres), time.perf_counter() + seconds
        appends = sum(pool.map(append_to, [_GAMES // threads] * threads))
        return _checked(rig, meter.read(), appends, "stored_events")


def _checked(rig: Rig, usage: Usage, appends: int, table: LiteralString) -> Usage:
    if (stored := rig.sql(f"SELECT count(*) FROM {table}")) != appends:
        raise Miscount(f"{appends} appends were counted, and {stored} stored.")
    return usage.each(appends)
