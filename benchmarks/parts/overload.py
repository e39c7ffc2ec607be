"""One ordinary player, beside each of the heavy callers in `benchmarks.heavy`."""

import asyncio
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from benchmarks.figures import Figure, percentile
from benchmarks.heavy import CALLERS
from benchmarks.matches import Match, lay, lay_watched
from benchmarks.rig import ROOT, Miscount, Rig, Server
from benchmarks.scripts import long_script
from benchmarks.wires import Wires

_SECONDS = 12
_PAUSE = 0.02
_SIZE = "SELECT pg_database_size(current_database())"
_LONG_FEED = """
WITH head AS (UPDATE feed_head SET position = position + 20000 RETURNING position)
INSERT INTO feed (position, game_id, kind, at_ms, payload)
SELECT head.position - n, 'copy' || n, kind, at_ms, payload
FROM feed, head, generate_series(0, 19999) AS n WHERE kind = 'started'
"""


async def measure(rig: Rig, callers: Iterable[str] = CALLERS) -> list[Figure]:
    with rig.node() as node:
        async with Wires(node.address) as wires:
            long = await lay(wires, long_script())
            await long.play(len(long.script.moves))
    figures, p99s, peaks = [], [], []
    rig.sql(_LONG_FEED)
    for name in callers:
        rig.sql("UPDATE games SET due_ms = NULL")  # stops what the last caller left going
        label, size = CALLERS[name][0], rig.sql(_SIZE)
        with rig.node(raised_limits=False) as node:
            async with Wires(node.address) as wires:
                player = await lay_watched(wires, long.script)
                delays = await _beside(name, node, long.game_id, player)
            p99, peak = 1000 * percentile(delays, 99), _peak_memory(node) / 2**20
        grown = (rig.sql(_SIZE) - size) / 1e6
        p99s.append(p99)
        peaks.append(peak)
        figures += [
            Figure(f"overload_{name}_p99_ms", f"{label}: a move, p99", p99, "ms", detail=True),
            Figure(f"overload_{name}_mib", "The node's peak memory", peak, "MiB", detail=True),
            Figure(f"overload_{name}_mb", "The database's growth", grown, "MB", detail=True),
        ]
    return [
        Figure("overload_p99_ms", "A move's p99 beside the worst caller", max(p99s), "ms", 250),
        Figure("overload_mib", "The node's highest peak of memory", max(peaks), "MiB", 500),
        *figures,
    ]


async def _beside(name: str, node: Server, long_game: str, player: Match) -> list[float]:
    """The seconds that each of the player's moves takes. A move that fails ends the run."""
    heavy = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "benchmarks.heavy", name, node.address, node.http, long_game),
        stdout=asyncio.subprocess.PIPE,
        cwd=ROOT,
    )
    assert heavy.stdout
    try:
        await heavy.stdout.readline()
        delays, until = [], time.perf_counter() + _SECONDS
        while time.perf_counter() < until:
            sent = await player.move()
            delays.append(time.perf_counter() - sent)
            await asyncio.sleep(_PAUSE)
        if heavy.returncode is not None:
            raise Miscount(f"The heavy caller {name} stopped early.")
        return delays
    finally:
        if heavy.returncode is None:
            heavy.kill()
        await heavy.wait()


def _peak_memory(node: Server) -> int:
    status = Path(f"/proc/{node.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024
