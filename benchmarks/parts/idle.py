"""What games cost a node while they are watched and nobody moves."""

import asyncio

from benchmarks import stock
from benchmarks.figures import Figure
from benchmarks.matches import lay, watch_each
from benchmarks.rig import Rig, Server
from benchmarks.scripts import script
from benchmarks.wires import Wires
from citadels.services.games.streams import TICK_SECONDS

_GAMES = 10_000
_ROUND_SECONDS = 2 * TICK_SECONDS  # a heartbeat for each stream


async def measure(rig: Rig) -> list[Figure]:
    """A quick run has fewer games, and scales up what they add to the cost of an empty node."""
    games, rounds = (3000, 1) if rig.quick else (_GAMES, 3)
    with rig.node() as node:
        async with Wires(node.address) as wires:
            matches = stock.copies_with_own_players(rig, await lay(wires, script(0)), games)
            stock.tidy(rig)
            empty = await _share(node, 4)
            await watch_each(wires, matches)
            await asyncio.sleep(TICK_SECONDS)
            measured = [await _share(node, _ROUND_SECONDS) for _ in range(rounds)]
    shares = [empty + (share - empty) * _GAMES / games for share in measured]
    # The mean, as some chores come in only some of the rounds.
    share, spread = sum(shares) / len(shares), (min(shares), max(shares))
    label = "CPU for 10,000 idle games, each watched"
    return [
        Figure("idle_core_share", label, share, "of a core", spread=spread),
        Figure("empty_core_share", "With none watched", empty, "of a core"),
    ]


async def _share(node: Server, seconds: float) -> float:
    meter = node.meter()
    await asyncio.sleep(seconds)
    idle = meter.read()
    return idle.cpu / idle.wall
