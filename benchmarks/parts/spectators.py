"""The CPU for one update to one of a game's many spectators, beside bare gRPC's."""

import math
import time

from benchmarks import floor
from benchmarks.figures import Figure, percentile
from benchmarks.matches import Match, lay
from benchmarks.meter import Usage
from benchmarks.rig import Rig, Server
from benchmarks.scripts import script
from benchmarks.wires import Wires

_SPECTATORS = 1000
_WARM_UP = 2


async def measure(rig: Rig) -> list[Figure]:
    with rig.node() as node:
        async with Wires(node.address) as wires:
            match = await lay(wires, script(0))
            await match.add_spectators(wires, _SPECTATORS)
            with rig.profiled(node):
                ours, our_delay = await _cost_of_a_delivery(node, match, 2 if rig.quick else 12)
    async with floor.replayed([match]) as (server, wires, [again]):
        await again.add_spectators(wires, _SPECTATORS)
        bare, bare_delay = await _cost_of_a_delivery(server, again, math.inf)
    ratio = ours.cpu / bare.cpu
    return [
        Figure("delivery_cpu_us", "CPU for one update to one spectator", 1e6 * ours.cpu, "µs"),
        Figure("delivery_floor_cpu_us", "The bare gRPC server's CPU", 1e6 * bare.cpu, "µs"),
        Figure("delivery_cpu_vs_floor", "Ours over the bare server's", ratio, "×", most=1.5),
        Figure("fan_out_ms", "From a move to its last spectator, p50", 1000 * our_delay, "ms"),
        Figure("fan_out_floor_ms", "The same on the bare server", 1000 * bare_delay, "ms"),
    ]


async def _cost_of_a_delivery(server: Server, match: Match, seconds: float) -> tuple[Usage, float]:
    await match.play(_WARM_UP)
    delays, meter, until = [], server.meter(), time.perf_counter() + seconds
    while not match.over and time.perf_counter() < until:
        delays.append(await match.timed_move())
    return meter.read().each(len(delays) * len(match.spectators)), percentile(delays, 50)
