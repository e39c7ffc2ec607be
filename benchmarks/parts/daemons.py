"""The CPU for a move when four programs play many games, each over one `WatchPlayer`."""

from benchmarks.daemons import lay_for_daemons
from benchmarks.figures import Figure
from benchmarks.loads import Playing
from benchmarks.matches import lay_watched
from benchmarks.rig import Rig
from benchmarks.rounds import alternate, usual
from benchmarks.scripts import script
from benchmarks.wires import Wires, in_batches

_AT_ONCE = 100
_GAMES, _WATCHED_GAMES = 130, 50  # with some to follow those that end
_ROUNDS = 11
_MOVES, _WATCHED_MOVES = 800, 400  # in a round


async def measure(rig: Rig) -> list[Figure]:
    scripts = [script(number) for number in range(_GAMES)]
    with rig.node() as node:
        async with Wires(node.address) as wires:
            played = await lay_for_daemons(wires, scripts)
            watched = await in_batches(lay_watched(wires, one) for one in scripts[:_WATCHED_GAMES])
            sides = Playing(node, played, _MOVES, _AT_ONCE), Playing(node, watched, _WATCHED_MOVES)
            _, *rounds = await alternate(1 + _ROUNDS, *sides)
    costs, ratios = [1000 * one.cpu for one, _ in rounds], [x.cpu / y.cpu for x, y in rounds]
    return [
        usual("daemon_move_cpu_ms", "CPU for a daemon's move", costs, "ms"),
        usual("daemon_move_vs_watched", "Over that of a move with four streams", ratios, "×", 0.7),
    ]
