"""What live games and spectators cost a node while they wait."""

from benchmarks import stock
from benchmarks.figures import Figure
from benchmarks.matches import lay, watch_each
from benchmarks.rig import Rig
from benchmarks.scripts import script
from benchmarks.wires import Wires, in_batches

_GAMES = 10_000
_MOVES_IN = 50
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
            await watch_each(wires, matches)
            watched = node.memory()
    game = (unwatched - empty) / _GAMES
    return [
        Figure("empty_node_mib", "A node with one game", empty / 2**20, "MiB", detail=True),
        Figure(
            "live_games_mib", "A node with 10,000 live games", unwatched / 2**20, "MiB", most=1024
        ),
        Figure("live_game_kib", "Each live game", game / 2**10, "KiB"),
        Figure("watched_games_mib", "With a seat watching each", watched / 2**20, "MiB", most=1024),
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
