"""What a million live games would take, worked out from a run's figures."""

import math
from collections.abc import Iterable

from benchmarks.figures import Figure
from benchmarks.scripts import SEATS

SOURCES = frozenset({"moves", "latency", "idle", "memory", "nodes"})

_GAMES = 1_000_000
_GAMES_PER_NODE = 10_000  # as in the `memory` part
_SECONDS_PER_MOVE = 10
_BUSY = 0.5  # of a core


def plan(figures: Iterable[Figure]) -> list[Figure]:
    found = {one.key: one.value for one in figures if not isinstance(one.value, str)}
    moves = _GAMES / _SECONDS_PER_MOVE
    # The idle node that was measured had one stream for each game.
    waiting = found["idle_core_share"] * SEATS * _GAMES / _GAMES_PER_NODE
    moving = moves * found["half_load_server_cpu_ms"] / 1000
    nodes = math.ceil(max((moving + waiting) / _BUSY, _GAMES / _GAMES_PER_NODE))
    spanning = moving * found["four_nodes_server_vs_one"] + waiting
    unrouted = math.ceil(max(spanning / _BUSY, SEATS * _GAMES / _GAMES_PER_NODE))
    game_kib = found["live_game_kib"] + SEATS * found["spectator_kib"]
    node_mib = found["empty_node_mib"] + _GAMES / nodes * game_kib / 2**10
    postgres = math.ceil(moves * found["half_load_postgres_cpu_ms"] / 1000 / _BUSY)
    unrouted_postgres = math.ceil(postgres * found["four_nodes_postgres_vs_one"])
    sent = moves * (SEATS + 1) * found["update_bytes"] * 8 / 1e9
    log = moves * found["move_wal_bytes"] / 1e6
    day = moves * 86_400 * found["move_stored_bytes"] / 1e12
    return [
        Figure("million_moves_per_s", "Moves", moves, "a second", detail=True),
        Figure("million_nodes", "Nodes, each with a core that is half busy", nodes),
        Figure("million_unrouted_nodes", "If each game's players are on four nodes", unrouted),
        Figure("million_node_mib", "Memory for each node", node_mib, "MiB"),
        Figure("million_postgres_cores", "PostgreSQL's cores, half busy", postgres),
        Figure("million_unrouted_postgres_cores", "If they are on four nodes", unrouted_postgres),
        Figure("million_sent_gbit_per_s", "Updates and replies", sent, "Gbit a second"),
        Figure("million_wal_mb_per_s", "Write-ahead log", log, "MB a second"),
        Figure("million_stored_tb_per_day", "Events", day, "TB a day"),
    ]
