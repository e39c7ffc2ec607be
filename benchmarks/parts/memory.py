"""What live games and spectators cost a node while they wait."""

import asyncio
from itertools import cycle

from benchmarks import stock
from benchmarks.figures import Figure
from benchmarks.matches import lay
from benchmarks.rig import Rig
from benchmarks.scripts import script
from benchmarks.wires import Stream, Wires, in_batches
from citadels.services.games.streams import TICK_SECONDS

_GAMES = 10_000
_MOVES_IN = 50
_SOCKETS = 100
_SPECTATORS = 5000


async def measure(rig: Rig) -> list[Figure]:
    return [*await _spectators(rig), *await _games(rig)]


async def _games(rig: Rig) -> list[Figure]:
    with rig.node() as node:
        async with Wires(node.address) as wires:
            original = await lay(wires, script(0))
            await original.play(_MOVES_IN)
            matches = stock.copies_with_own_players(rig, original, _GAMES)
            stock.tidy(rig)
            empty = node.memory()
            await in_batches(match.move() for match in matches)
            unwatched = node.memory()
            sockets = [wires.connect() for _ in range(_SOCKETS)]
            await in_batches(
                Stream(socket, m.players[0].token, m.game_id, m.revision).reach(m.revision)
                for m, socket in zip(matches, cycle(sockets))
            )
            meter = node.meter()
            await asyncio.sleep(2 * TICK_SECONDS)  # a heartbeat for each stream
            idle, watched = meter.read(), node.memory()
    game, core = (unwatched - empty) / _GAMES, 100 * idle.cpu / idle.wall
    return [
        Figure("empty_node_mib", "A node with one game", empty / 2**20, "MiB"),
        Figure("live_games_mib", "With 10,000 live games", unwatched / 2**20, "MiB", most=1024),
        Figure("live_game_kib", "Each live game", game / 2**10, "KiB"),
        Figure("watched_games_mib", "With a seat watching each", watched / 2**20, "MiB", most=1024),
        Figure("idle_cpu_percent", "CPU while none of them moves", core, "% of a core"),
    ]


async def _spectators(rig: Rig) -> list[Figure]:
    with rig.node() as node:
        async with Wires(node.address) as wires:
            match = await lay(wires, script(0))
            await match.play(_MOVES_IN)
            before = node.memory()
            await match.add_spectators(wires, _SPECTATORS)
            await match.play(3)
            each = (node.memory() - before) / _SPECTATORS
    return [Figure("spectator_kib", "Each of 5,000 spectators", each / 2**10, "KiB", most=60)]
