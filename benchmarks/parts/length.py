"""Whether a move costs more late in a game than early."""

import asyncio
from dataclasses import replace

from benchmarks import stock
from benchmarks.figures import Figure
from benchmarks.loads import AT_ONCE, cost_of_a_move
from benchmarks.matches import Match, lay
from benchmarks.rig import Rig, Server
from benchmarks.scripts import long_script, script
from benchmarks.wires import Wires, in_batches

_USUAL_STRETCH = 60
_LONG_STRETCH = 200


async def measure(rig: Rig) -> list[Figure]:
    with rig.node() as node:
        async with Wires(node.address) as wires:
            usual = await in_batches(lay(wires, script(number)) for number in range(AT_ONCE))
            openings = [copy for match in usual for copy in stock.copies(rig, match, 1)]
            await asyncio.gather(*(m.play(len(m.script.moves) - _USUAL_STRETCH) for m in usual))
            opening = await _cpu_ms(node, openings, _USUAL_STRETCH)
            ending = await _cpu_ms(node, usual, _USUAL_STRETCH)

            long = await lay(wires, long_script())
            young = stock.copies(rig, long, AT_ONCE)
            await long.play(len(long.script.moves) - _LONG_STRETCH)
            old = stock.copies(rig, long, AT_ONCE)
            early = await _cpu_ms(node, young, _LONG_STRETCH)
            late = await _cpu_ms(node, old, _LONG_STRETCH)
    return [
        Figure("opening_move_cpu_ms", "CPU for one of a game's first 60 moves", opening, "ms"),
        Figure("ending_move_cpu_ms", "For one of its last 60, with full cities", ending, "ms"),
        Figure("early_move_cpu_ms", "For one of the long game's first 200", early, "ms"),
        Figure("late_move_cpu_ms", "For one of its last 200, with empty cities", late, "ms"),
    ]


async def _cpu_ms(node: Server, matches: list[Match], moves: int) -> float:
    stretches = [replace(match, script=match.script.first(match.made + moves)) for match in matches]
    await in_batches(match.watch_from_seats() for match in stretches)
    return 1000 * (await cost_of_a_move(node, stretches)).cpu
