"""What a million live games would take, worked out from a run's figures."""

import math
from collections.abc import Iterable

from benchmarks.figures import Figure
from benchmarks.scripts import SEATS

SOURCES = frozenset({"moves", "latency", "memory"})

_GAMES = 1_000_000
_GAMES_PER_NODE = 10_000  # as in the `memory` part
_SECONDS_PER_MOVE = 10
_BUSY = 0.5  # of a core


def plan(figures: Iterable[Figure]) -> list[Figure]:
    found = {one.key: one.value for one in figures if not isinstance(one.value, str)}
    moves = _GAMES / _SECONDS_PER_MOVE
    # The idle node that was measured had one stream for each game.
    waiting = found["idle_cpu_percent"] / 100 * SEATS * _GAMES / _GAMES_PER_NODE
    server = moves * found["half_load_server_cpu_ms"] / 1000 + waiting
    nodes = math.ceil(max(server / _BUSY, _GAMES / _GAMES_PER_NODE))
    game_kib = found["live_game_kib"] + SEATS * found["spectator_kib"]
    node_mib = found["empty_node_mib"] + _GAMES / nodes * game_kib / 2**10
    postgres = math.ceil(moves * found["half_load_postgres_cpu_ms"] / 1000 / _BUSY)
    sent = moves * (SEATS + 1) * found["update_bytes"] * 8 / 1e9
    log = moves * found["move_wal_bytes"] / 1e6
    day = moves * 86_400 * found["move_stored_bytes"] / 1e12
    return [
        Figure("million_moves_per_s", "Moves", moves, "a second"),
        Figure("million_nodes", "Nodes, each with a core that is half busy", nodes),
        Figure("million_node_mib", "Memory for each node", node_mib, "MiB"),
        Figure("million_postgres_cores", "PostgreSQL's cores, half busy", postgres),
        Figure("million_sent_gbit_per_s", "Updates and replies", sent, "Gbit a second"),
        Figure("million_wal_mb_per_s", "Write-ahead log", log, "MB a second"),
        Figure("million_stored_tb_per_day", "Events", day, "TB a day"),
    ]
