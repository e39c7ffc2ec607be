"""The room that a finished game takes, with its indexes."""

import asyncio

from benchmarks.figures import Figure
from benchmarks.matches import lay
from benchmarks.rig import Rig
from benchmarks.scripts import script
from benchmarks.wires import Wires, in_batches

_GAMES = 40
_TABLES = "events", "games", "listings", "summaries", "feed"


async def measure(rig: Rig) -> list[Figure]:
    with rig.node() as node:
        async with Wires(node.address) as wires:
            matches = await in_batches(lay(wires, script(n)) for n in range(_GAMES))
            await asyncio.gather(*(match.play(len(match.script.moves)) for match in matches))
        while rig.sql("SELECT count(*) FROM outbox"):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    rig.sql("VACUUM FULL games, listings, summaries")  # later games would reuse their dead rows
    sizes = {x: rig.sql("SELECT pg_total_relation_size(%s)", x) / _GAMES / 1000 for x in _TABLES}
    events = rig.sql("SELECT count(*) FROM events") / _GAMES
    return [
        Figure("game_kb", "A finished four-seat game on disk", sum(sizes.values()), "kB", most=110),
        *(Figure(f"game_{x}_kb", f"In `{x}`", kb, "kB", detail=True) for x, kb in sizes.items()),
        Figure("game_events", "Its events", events, detail=True),
    ]
