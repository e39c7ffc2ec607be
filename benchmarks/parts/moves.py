"""The CPU for a stored move, beside bare gRPC's and boardgame.io's."""

import json
import shlex
import subprocess

from benchmarks import floor
from benchmarks.figures import Figure
from benchmarks.loads import cost_of_a_move
from benchmarks.matches import lay_watched
from benchmarks.rig import Miscount, Rig
from benchmarks.scripts import script
from benchmarks.wires import Wires, in_batches

_EVENTS = "SELECT count(*) FROM events"
_TABLE_BYTES = "SELECT pg_total_relation_size('events')"
_LOG_BYTES = "SELECT (pg_current_wal_lsn() - '0/0')::bigint"


async def measure(rig: Rig) -> list[Figure]:
    games, seconds = (40, 6) if rig.quick else (120, 30)
    scripts = [script(number) for number in range(games)]
    with rig.node() as node:
        async with Wires(node.address) as wires:
            meter = node.meter()
            matches = await in_batches(lay_watched(wires, one) for one in scripts)
            laying = meter.read().each(len(matches))
            events, table, log = map(rig.sql, (_EVENTS, _TABLE_BYTES, _LOG_BYTES))
            with rig.profiled(node):
                ours = await cost_of_a_move(node, matches, seconds=seconds)
    moves = sum(match.made for match in matches)
    if (stored := rig.sql(_EVENTS) - events) != moves:
        raise Miscount(f"{moves} moves were counted, and {stored} stored.")
    table, log = (rig.sql(_TABLE_BYTES) - table) / moves, (rig.sql(_LOG_BYTES) - log) / moves
    sizes = [size for match in matches for stream in match.seats for size in stream.sizes]

    async with floor.replayed(matches) as (server, _, again):
        await in_batches(match.watch_from_seats() for match in again)
        bare = await cost_of_a_move(server, again)

    length = sum(len(one.moves) for one in scripts) / games
    ratio = ours.server / bare.server
    return [
        Figure("move_cpu_ms", "CPU for a stored move", 1000 * ours.cpu, "ms"),
        Figure("move_server_cpu_ms", "The server's part", 1000 * ours.server, "ms"),
        Figure("move_postgres_cpu_ms", "PostgreSQL's part", 1000 * ours.postgres, "ms"),
        *(_beside_boardgame_io(rig.peer, 1000 * ours.cpu) if rig.peer else ()),
        Figure("move_floor_cpu_ms", "The bare gRPC server's CPU", 1000 * bare.server, "ms"),
        Figure("move_cpu_vs_floor", "The server's part over the bare server's", ratio, "×", 2.5),
        Figure("moves_per_s", "Stored moves", 1 / ours.wall, "a second"),
        Figure("floor_moves_per_s", "The bare server's moves", 1 / bare.wall, "a second"),
        Figure("move_load_cpu_ms", "The load's own CPU for a move", 1000 * ours.load, "ms"),
        Figure("moves_per_game", "A game's length", length, "moves"),
        Figure("laying_cpu_ms", "CPU to set up a game and its players", 1000 * laying.cpu, "ms"),
        Figure("update_bytes", "A seat's update", sum(sizes) / len(sizes), "bytes"),
        Figure("move_stored_bytes", "A move on disk, with its index", table, "bytes"),
        Figure("move_wal_bytes", "A move in the write-ahead log", log, "bytes"),
    ]


def _beside_boardgame_io(command: str, ours: float) -> list[Figure]:
    done = subprocess.run(shlex.split(command), stdout=subprocess.PIPE, check=True, timeout=300)
    said = json.loads(done.stdout.splitlines()[-1])
    theirs = said["node_ms_move"] + said["pg_ms_move"]
    return [
        Figure("boardgame_io_move_cpu_ms", "boardgame.io's CPU for a move", theirs, "ms"),
        Figure("move_cpu_vs_boardgame_io", "Ours over boardgame.io's", ours / theirs, "×", 0.2),
    ]
