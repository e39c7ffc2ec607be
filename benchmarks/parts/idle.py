"""What games cost a node while they are watched and nobody moves."""

import asyncio
import time

from benchmarks import stock
from benchmarks.figures import Figure
from benchmarks.matches import lay, watch_each
from benchmarks.rig import Rig
from benchmarks.scripts import script
from benchmarks.wires import Wires
from citadels.services.games.follower import QUIET_MS
from citadels.services.games.streams import TICK_SECONDS

_GAMES = 10_000
_ROUND_SECONDS = 2 * TICK_SECONDS  # a heartbeat for each stream


async def measure(rig: Rig) -> list[Figure]:
    with rig.node() as node:
        async with Wires(node.address) as wires:
            original = await lay(wires, script(0))
            quiet_from = time.monotonic() + QUIET_MS / 1000
            matches = stock.copies_with_own_players(rig, original, _GAMES)
            stock.tidy(rig)
            await watch_each(wires, matches)
            await asyncio.sleep(max(quiet_from - time.monotonic(), TICK_SECONDS))
            shares = []
            for _ in range(2 if rig.quick else 6):
                meter = node.meter()
                await asyncio.sleep(_ROUND_SECONDS)
                idle = meter.read()
                shares.append(idle.cpu / idle.wall)
    # The mean, as some chores come in only some of the rounds.
    share, spread = sum(shares) / len(shares), (min(shares), max(shares))
    label = "CPU for 10,000 idle games, each watched"
    return [Figure("idle_core_share", label, share, "of a core", most=0.03, spread=spread)]
