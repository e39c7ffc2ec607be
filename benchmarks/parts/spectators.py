"""The CPU for one update to one of a game's many spectators, beside bare gRPC's."""

from functools import partial
from typing import NamedTuple

from benchmarks import floor
from benchmarks.figures import Figure, percentile
from benchmarks.matches import Match, lay
from benchmarks.rig import Rig, Server
from benchmarks.rounds import alternate, usual
from benchmarks.scripts import script
from benchmarks.wires import Wires

_SPECTATORS = 1000
_MOVES = 5  # for each side in a round


class _Round(NamedTuple):
    cpu_us: float  # for one delivery
    delay_ms: float


async def measure(rig: Rig) -> list[Figure]:
    count = 7 if rig.quick else 25
    with rig.node() as node:
        async with Wires(node.address) as wires:
            taped = await lay(wires, script(0))
            await taped.add_spectators(wires, 1)
            await taped.play((1 + count) * _MOVES)
            match = await lay(wires, script(0))
            await match.add_spectators(wires, _SPECTATORS)
            async with floor.replayed([taped]) as (server, bare_wires, [again]):
                await again.add_spectators(bare_wires, _SPECTATORS)
                sides = partial(_round, node, match), partial(_round, server, again)
                with rig.profiled(node):
                    _, *rounds = await alternate(1 + count, *sides)
    ours, bare = zip(*rounds, strict=True)
    ratios = [one.cpu_us / other.cpu_us for one, other in rounds]
    return [
        usual("delivery_cpu_us", "CPU for a delivery", (one.cpu_us for one in ours), "µs"),
        usual(
            "delivery_floor_cpu_us", "The bare server's", (one.cpu_us for one in bare), "µs"
        ).as_detail(),
        usual("delivery_cpu_vs_floor", "That over the bare server's", ratios, "×", most=1.25),
        usual("fan_out_ms", "From a move to the last of 1,000", (x.delay_ms for x in ours), "ms"),
        usual(
            "fan_out_floor_ms", "The bare server's", (x.delay_ms for x in bare), "ms"
        ).as_detail(),
    ]


async def _round(server: Server, match: Match) -> _Round:
    meter = server.meter()
    delays = [await match.timed_move() for _ in range(_MOVES)]
    cost = meter.read().each(_MOVES * len(match.spectators))
    return _Round(1e6 * cost.cpu, 1000 * percentile(delays, 50))
