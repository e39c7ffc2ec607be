"""Durable appends to many games, beside the `eventsourcing` library's recorder."""

import asyncio
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import LiteralString

from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict

from benchmarks.figures import Figure
from benchmarks.meter import Meter, Usage
from benchmarks.rig import Miscount, Rig
from benchmarks.rounds import alternate, usual
from benchmarks.scripts import script
from citadels.eventstore import Database, EventStore, NewEvent
from citadels.tables import events

_GAMES = 256
_SECONDS = 0.7  # for each side in a round


async def measure(rig: Rig) -> list[Figure]:
    count, pools = (5, (4, 16)) if rig.quick else (15, (1, 4, 16, 64))
    payloads = [events.encode(events.Moved(play)) for play in script(0).events[1:]]
    threads = min(pools, key=lambda size: their_append(rig, payloads, _SECONDS, size).wall)
    rounds = await alternate(
        count,
        partial(our_append, rig, payloads, _SECONDS),
        partial(asyncio.to_thread, their_append, rig, payloads, _SECONDS, threads),
    )
    ours, theirs = [1 / one.wall for one, _ in rounds], [1 / one.wall for _, one in rounds]
    ratios = [other.wall / one.wall for one, other in rounds]
    our_cpu = [1e6 * (one.load + one.postgres) for one, _ in rounds]
    their_cpu = [1e6 * (one.load + one.postgres) for _, one in rounds]
    return [
        usual("appends_per_s", "Our store's appends", ours, "a second"),
        usual("eventsourcing_appends_per_s", "`eventsourcing`'s", theirs, "a second").as_detail(),
        usual("store_vs_eventsourcing", "That over `eventsourcing`'s", ratios, "×", least=5),
        usual("append_cpu_us", "CPU for our append", our_cpu, "µs").as_detail(),
        usual("eventsourcing_append_cpu_us", "For `eventsourcing`'s", their_cpu, "µs").as_detail(),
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
        await store.append(
            uuid.uuid4().hex[:16], 1, [NewEvent(due, 1, payloads[0])], due
        )  # connects
        before = rig.sql("SELECT count(*) FROM events")
        meter, until = Meter(None, rig.postgres), time.perf_counter() + seconds
        appends = await asyncio.gather(*(append_to(uuid.uuid4().hex[:16]) for _ in range(_GAMES)))
        return _checked(rig, meter.read(), sum(appends), "events", before)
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


def _checked(rig: Rig, usage: Usage, appends: int, table: LiteralString, before: int = 0) -> Usage:
    if (stored := rig.sql(f"SELECT count(*) FROM {table}") - before) != appends:
        raise Miscount(f"{appends} appends were counted, and {stored} stored.")
    return usage.each(appends)
