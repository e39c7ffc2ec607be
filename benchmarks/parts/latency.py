"""The most moves that a node stores, and the delay from a move to its spectator."""

from benchmarks.figures import Figure, delays, percentile
from benchmarks.loads import cost_of_a_move, delays_at
from benchmarks.matches import lay_watched
from benchmarks.rig import Rig
from benchmarks.scripts import long_script, script
from benchmarks.wires import Wires, in_batches

_GAMES = 100
_ROUNDS = 4
_LONE_RATE = 50


async def measure(rig: Rig) -> list[Figure]:
    flat_out, each_round = (3, 2) if rig.quick else (10, 5)
    scripts = [script(number) for number in range(_GAMES)]
    with rig.node() as node:
        async with Wires(node.address) as wires:
            matches = await in_batches(lay_watched(wires, one, spectators=1) for one in scripts)
            peak = 1 / (await cost_of_a_move(node, matches, _GAMES, flat_out)).wall
        async with Wires(node.address) as wires:
            matches = await in_batches(lay_watched(wires, one, spectators=1) for one in scripts)
            meter = node.meter()
            rounds = [await delays_at(peak / 2, matches, each_round, n) for n in range(_ROUNDS)]
            loaded = [delay for some in rounds for delay in some]
            half = meter.read().each(len(loaded))
            match = await lay_watched(wires, long_script(), spectators=1)
            lone = await delays_at(_LONE_RATE, [match], each_round)
    # Of all the moves: the median of the rounds' would hide a stall that comes seldom.
    p50, p99 = delays("half_load", "From a move to its spectator at half load", loaded)
    worst = [1000 * percentile(some, 99) for some in rounds]
    postgres = Figure("half_load_postgres_cpu_ms", "PostgreSQL's", 1000 * half.postgres, "ms")
    return [
        Figure("peak_moves_per_s", "Stored moves, flat out", peak, "a second"),
        Figure("half_load_moves_per_s", "At half load", 1 / half.wall, "a second").as_detail(),
        p50,
        p99._replace(most=40, spread=(min(worst), max(worst))),
        Figure(
            "half_load_server_cpu_ms",
            "The node's CPU for a move at half load",
            1000 * half.server,
            "ms",
        ),
        postgres,
        *map(Figure.as_detail, delays("lone_game", "The same in a lone game", lone)),
    ]
