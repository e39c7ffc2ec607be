"""The work of each frequent call, counted by PostgreSQL, as the store grows."""

import psycopg
import pytest
from sqlalchemy import text

from citadels.eventstore import Milestone
from citadels.eventstore.database import Lane
from tests.eventstore.samples import AT, events, listing
from tests.postgres import sql

GROW = """
WITH new AS (SELECT n, md5(n::text) AS id FROM generate_series(%s::int, %s::int) AS n),
a AS (INSERT INTO games SELECT id, 1, CASE WHEN mod(n, 2) = 0 THEN n END FROM new),
b AS (INSERT INTO events SELECT id, 1, 1, now(), '0' FROM new),
c AS (INSERT INTO summaries SELECT id, '0' FROM new)
INSERT INTO listings
SELECT id, CASE WHEN mod(n, 500) = 0 THEN 'few' ELSE 'most' END, n FROM new
"""
PAGES = """
SELECT sum(heap_blks_hit + heap_blks_read + idx_blks_hit + idx_blks_read) FROM pg_statio_user_tables
"""


async def test_frequent_calls_touch_no_more_pages_among_100000_games_than_among_10000(
    store, database, database_url
):
    async def pages_so_far():
        for lane in Lane.APPENDS, Lane.GENERAL:
            await database.execute(text("SELECT pg_stat_force_next_flush()"), lane=lane)
        return (await database.execute(text(PAGES)))[0][0]

    async def pages_by_call(game_id):
        calls = {
            "create": lambda: store.append(
                game_id, 1, events(1), 5, listing("most"), [Milestone("opened", AT, b"0")]
            ),
            "move": lambda: store.append(game_id, 2, events(2), 6, follows=AT),
            "end": lambda: store.append(game_id, 3, events(3), None, listing("few")),
            "read": lambda: store.read(game_id),
            "publish": store.feed.publish,
            "heads": lambda: store.heads([game_id, "unknown"]),
            "due": lambda: store.due(10**6, 10),
            "long list": lambda: store.listed("most", (5000, ""), 10),
            "short list": lambda: store.listed("few", None, 10),
        }
        pages = {}
        for name, call in calls.items():
            before = await pages_so_far()
            await call()
            pages[name] = await pages_so_far() - before
        return pages

    if int(sql(database_url, "SHOW server_version_num")[0][0]) < 150000:
        pytest.skip("counting pages needs PostgreSQL 15")
    for table in (
        "events",
        "games",
        "listings",
        "summaries",
    ):  # it would add to the counts, and renew plans
        sql(database_url, f"ALTER TABLE {table} SET (autovacuum_enabled = off)")
    sql(database_url, "VACUUM ANALYZE")
    for number in range(3):  # plans that are made on empty tables must serve full ones
        await pages_by_call(f"early {number}")
    counts = []
    for first, last in [(1, 10_000), (10_001, 100_000)]:
        with psycopg.connect(database_url, autocommit=True) as filler:
            filler.execute(GROW, [first, last])
            filler.execute("SELECT pg_stat_force_next_flush()")
        counts.append(await pages_by_call(f"after {last}"))
    for name, pages in counts[1].items():
        # An index may have gained a level, or split a page.
        assert 0 < pages <= counts[0][name] + 20, counts
