"""How fast an upgrade lists stored games again and enters them in the feed."""

import os

from benchmarks import stock
from benchmarks.figures import Figure
from benchmarks.matches import lay
from benchmarks.meter import Meter
from benchmarks.rig import Miscount, Rig
from benchmarks.scripts import script
from benchmarks.wires import Wires
from citadels.eventstore import Database
from citadels.services.node.upgrade import upgrade

_GAMES = int(os.environ.get("CITADELS_BENCH_UPGRADE_GAMES", 5000))
_ASK = """
INSERT INTO upgrade_batches (step, ids) SELECT 'games', array_agg(game_id)
FROM (SELECT game_id, row_number() OVER () AS place FROM games) AS numbered GROUP BY place / 100
"""


async def measure(rig: Rig) -> list[Figure]:
    with rig.node() as node:
        async with Wires(node.address) as wires:
            match = await lay(wires, script(0))
            await match.play(len(match.script.moves))
    for _ in range(_GAMES // 1000):
        stock.copies(rig, match, 1000)  # which have no entries in the feed, as in release 1.0
    rig.sql(_ASK)
    stock.tidy(rig)

    database, meter = Database(rig.url, timeout=60), Meter(None, rig.postgres)
    try:
        await upgrade(database, lambda _: None)
        used = meter.read()
    finally:
        await database.close()
    games = rig.sql("SELECT count(*) FROM games")
    if (ended := rig.sql("SELECT count(*) FROM feed WHERE kind = 'ended'")) != games:
        raise Miscount(f"{ended} of {games} games entered the feed.")
    label = f"Upgrading {games - 1:,} games of {match.revision} events"
    return [
        Figure("upgrade_games_per_s", label, games / used.wall, "a second", least=300),
        Figure("upgrade_cpu_ms", "Python's CPU for each", 1000 * used.load / games, "ms"),
        Figure("upgrade_postgres_ms", "PostgreSQL's", 1000 * used.postgres / games, "ms"),
    ]
