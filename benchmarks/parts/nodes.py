"""What other nodes' games cost a node, and what a game costs when it spans nodes. Both use NATS."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial

from benchmarks.figures import Figure
from benchmarks.loads import Playing, delays_at
from benchmarks.matches import Match, lay, lay_watched, new_player
from benchmarks.rig import Rig, Server, nats_server
from benchmarks.rounds import alternate, usual
from benchmarks.scripts import SEATS, script
from benchmarks.wires import Wires, in_batches

_ROUNDS = 7
_OWN_GAMES, _OTHER_GAMES = 20, 100
_OWN_RATE, _SECONDS = 25, 4  # moves a second, and for how long in a round
_SPANNING_GAMES, _MOVES = 30, 300


async def measure(rig: Rig) -> list[Figure]:
    async with AsyncExitStack() as stack:
        url, nats = stack.enter_context(nats_server())
        nodes = [stack.enter_context(rig.node(f"--nats-url={url}")) for _ in range(SEATS)]
        wires = [await stack.enter_async_context(Wires(node.address)) for node in nodes]
        site = replace(nodes[0], beside=(nats, *(node.process for node in nodes[1:])))
        return [*await _elsewhere(nodes[0], *wires[:2]), *await _spanning(site, wires)]


async def _elsewhere(node: Server, here: Wires, there: Wires) -> list[Figure]:
    own = await in_batches(lay_watched(here, script(n)) for n in range(_OWN_GAMES))
    others = await in_batches(lay(there, script(n)) for n in range(_OTHER_GAMES))

    async def cost_beside(times: int) -> float:
        """The node's CPU for one of its own moves, with `times` as many moves on another node."""
        for matches in own, others:  # each round has the same schedule, which favours some places
            matches.append(matches.pop(0))
        meter = node.meter()
        made, _ = await asyncio.gather(
            delays_at(_OWN_RATE, own, _SECONDS),
            delays_at(times * _OWN_RATE, others, _SECONDS),
        )
        return meter.read().server / len(made)

    before = node.metric("citadels_hints_total")
    _, *rounds = await alternate(1 + _ROUNDS, partial(cost_beside, 10), partial(cost_beside, 1))
    ratios, heard = (
        [busy / calm for busy, calm in rounds],
        node.metric("citadels_hints_total") - before,
    )
    return [
        usual(
            "elsewhere_cpu_growth", "A node's CPU, with ten times the moves elsewhere", ratios, "×"
        ),
        Figure("elsewhere_hints", "Hints that it heard of those", heard, most=0),
    ]


async def _spanning(site: Server, wires: Sequence[Wires]) -> list[Figure]:
    async def lay_across(number: int) -> Match:
        match = await lay(wires[0], script(number), [await new_player(one) for one in wires])
        await match.watch_from_seats()
        return match

    apart = await in_batches(map(lay_across, range(_SPANNING_GAMES)))
    together = await in_batches(lay_watched(wires[0], match.script) for match in apart)
    sides = Playing(site, apart, _MOVES), Playing(site, together, _MOVES)
    _, *rounds = await alternate(1 + _ROUNDS, *sides)
    costs = [1000 * one.cpu for one, _ in rounds]
    servers = [one.server / other.server for one, other in rounds]
    postgres = [one.postgres / other.postgres for one, other in rounds]
    return [
        usual(
            "four_nodes_move_cpu_ms", "CPU for a move, with its players on four nodes", costs, "ms"
        ),
        usual(
            "four_nodes_server_vs_one",
            "The nodes' and NATS's part, over that on one node",
            servers,
            "×",
        ),
        usual("four_nodes_postgres_vs_one", "PostgreSQL's, likewise", postgres, "×"),
    ]
