"""The CPU for a stored move, beside bare gRPC's, and for setting a game up."""

import json
import shlex
import subprocess
from statistics import median

from benchmarks import floor
from benchmarks.figures import Figure
from benchmarks.loads import Playing, cost_of_a_move
from benchmarks.matches import Match, lay_watched
from benchmarks.meter import Usage
from benchmarks.parts.boardgame_io import beside_boardgame_io
from benchmarks.rig import Miscount, Rig, Server
from benchmarks.rounds import alternate, usual
from benchmarks.scripts import Script, script
from benchmarks.wires import Wires, in_batches

_EVENTS = "SELECT count(*) FROM events"
_TABLE_BYTES = "SELECT pg_total_relation_size('events')"
_LOG_BYTES = "SELECT (pg_current_wal_lsn() - '0/0')::bigint"
_MOVES = 350  # for each side in a round
_LAID = 10  # games that are set up at a time


async def measure(rig: Rig) -> list[Figure]:
    games, count = (40, 7) if rig.quick else (90, 25)
    scripts = [script(number) for number in range(games)]
    with rig.node() as node:
        async with Wires(node.address) as wires:
            # The first playing warms the node up, and tells the bare server what sizes to send.
            taped, _ = await _lay(node, wires, scripts)
            await cost_of_a_move(node, taped)
            matches, laying = await _lay(node, wires, scripts)
            async with floor.replayed(taped) as (server, _, again):
                await in_batches(match.watch_from_seats() for match in again)
                events, table, log = map(rig.sql, (_EVENTS, _TABLE_BYTES, _LOG_BYTES))
                sides = Playing(node, matches, _MOVES), Playing(server, again, _MOVES)
                with rig.profiled(node):
                    _, *rounds = await alternate(1 + count, *sides)
    moves = sum(match.made for match in matches)
    if (stored := rig.sql(_EVENTS) - events) != moves:
        raise Miscount(f"{moves} moves were counted, and {stored} stored.")
    table, log = (rig.sql(_TABLE_BYTES) - table) / moves, (rig.sql(_LOG_BYTES) - log) / moves
    sizes = [size for match in taped for stream in match.seats for size in stream.sizes]
    length = sum(len(one.moves) for one in scripts) / games
    ours, bare = [one.each(0.001) for one, _ in rounds], [one.each(0.001) for _, one in rounds]
    ratios = [one.server / other.server for one, other in rounds]
    set_up = [1000 * one.cpu for one in laying]
    return [
        usual("move_cpu_ms", "CPU for a stored move", (one.cpu for one in ours), "ms"),
        usual("move_server_cpu_ms", "The node's part", (one.server for one in ours), "ms"),
        usual(
            "move_postgres_cpu_ms", "PostgreSQL's part", (one.postgres for one in ours), "ms"
        ).as_detail(),
        *(_beside_peer(rig.peer, median(one.cpu for one in ours)) if rig.peer else ()),
        usual(
            "move_floor_cpu_ms", "The bare server's CPU", (one.server for one in bare), "ms"
        ).as_detail(),
        usual("move_cpu_vs_floor", "That over the bare server's", ratios, "×", 1.8),
        usual("laying_cpu_ms", "CPU to set up a game and its players", set_up, "ms"),
        usual("moves_per_s", "Stored moves", (1000 / one.wall for one in ours), "a second"),
        *map(
            Figure.as_detail,
            [
                usual("floor_moves_per_s", "Bare moves", (1000 / x.wall for x in bare), "a second"),
                usual("move_load_cpu_ms", "The load's own CPU", (one.load for one in ours), "ms"),
                Figure("moves_per_game", "A game's length", length, "moves"),
                Figure("update_bytes", "A seat's update", sum(sizes) / len(sizes), "bytes"),
                Figure("move_stored_bytes", "A move on disk, with its index", table, "bytes"),
                Figure("move_wal_bytes", "A move in the write-ahead log", log, "bytes"),
            ],
        ),
    ]


async def _lay(
    node: Server, wires: Wires, scripts: list[Script]
) -> tuple[list[Match], list[Usage]]:
    """The matches, and what one cost to set up in each batch."""
    matches, costs = [], []
    for first in range(0, len(scripts), _LAID):
        meter, some = node.meter(), scripts[first : first + _LAID]
        matches += await in_batches(lay_watched(wires, one) for one in some)
        costs.append(meter.read().each(len(some)))
    return matches, costs


def _beside_peer(command: str, ours: float) -> list[Figure]:
    done = subprocess.run(shlex.split(command), stdout=subprocess.PIPE, check=True, timeout=300)
    said = json.loads(done.stdout.splitlines()[-1])
    return beside_boardgame_io([(ours, said["node_ms_move"] + said["pg_ms_move"])])
