"""The CPU for a move when four programs play many games, each over one stream."""

from benchmarks.daemons import Daemon, PlayingDaemon, lay_for_daemons
from benchmarks.figures import Figure
from benchmarks.loads import Playing
from benchmarks.rig import Rig
from benchmarks.rounds import alternate, usual
from benchmarks.scripts import script
from benchmarks.wires import Wires

_AT_ONCE = 100
_GAMES = 130  # with some to follow those that end
_ROUNDS = 11
_MOVES = 800  # in a round


async def measure(rig: Rig, rounds: int = _ROUNDS) -> list[Figure]:
    scripts = [script(number) for number in range(_GAMES)]
    with rig.node() as node:
        async with Wires(node.address) as wires:
            playing, calling = [
                Playing(node, await lay_for_daemons(wires, scripts, kind), _MOVES, _AT_ONCE)
                for kind in (PlayingDaemon, Daemon)
            ]
            _, *pairs = await alternate(1 + rounds, playing, calling)
    costs, ratios = [1000 * one.cpu for one, _ in pairs], [x.cpu / y.cpu for x, y in pairs]
    return [
        usual("daemon_move_cpu_ms", "CPU for a daemon's move, on `Play`", costs, "ms"),
        usual("play_vs_calls", "Over that by `WatchPlayer` and `MakeMove`", ratios, "×", 0.75),
    ]
