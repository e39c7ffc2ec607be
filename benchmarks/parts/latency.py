"""The most moves that a node stores, and the delay from a move to its spectator."""

from benchmarks.figures import Figure, delays
from benchmarks.loads import cost_of_a_move, delays_at
from benchmarks.matches import lay_watched
from benchmarks.rig import Rig
from benchmarks.scripts import long_script, script
from benchmarks.wires import Wires, in_batches

_GAMES = 100
_SECONDS = 10
_LONE_RATE = 50


async def measure(rig: Rig) -> list[Figure]:
    scripts = [script(number) for number in range(_GAMES)]
    with rig.node() as node:
        async with Wires(node.address) as wires:
            matches = await in_batches(lay_watched(wires, one, spectators=1) for one in scripts)
            peak = 1 / (await cost_of_a_move(node, matches, _GAMES, _SECONDS)).wall
            matches = await in_batches(lay_watched(wires, one, spectators=1) for one in scripts)
            meter = node.meter()
            loaded = await delays_at(peak / 2, matches, _SECONDS)
            half = meter.read().each(len(loaded))
            match = await lay_watched(wires, long_script(), spectators=1)
            lone = await delays_at(_LONE_RATE, [match], _SECONDS)
    return [
        Figure("peak_moves_per_s", "Stored moves, flat out", peak, "a second"),
        Figure("half_load_moves_per_s", "At half load", 1 / half.wall, "a second"),
        *delays("half_load", "From a move to its spectator at half load", loaded),
        Figure("half_load_server_cpu_ms", "The server's CPU for a move", 1000 * half.server, "ms"),
        Figure("half_load_postgres_cpu_ms", "PostgreSQL's", 1000 * half.postgres, "ms"),
        *delays("lone_game", "From a move to its spectator in a lone game", lone),
    ]
