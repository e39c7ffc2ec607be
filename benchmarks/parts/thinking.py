"""One ordinary player, while 50 games of four expert bots run on the same node."""

import asyncio
import re
import time

from benchmarks.figures import Figure, percentile
from benchmarks.matches import lay_watched
from benchmarks.rig import Miscount, Rig, Server
from benchmarks.scripts import long_script
from benchmarks.wires import Wires
from citadels.client import Client
from citadels.v1.table_pb2 import TableOptions

_GAMES = 50
_SECONDS = 150  # about a whole game at the usual pace: the expert searches most near its end
_PAUSE = 0.1


async def measure(rig: Rig) -> list[Figure]:
    delays = []
    with rig.node() as node:
        async with Wires(node.address) as wires, asyncio.TaskGroup() as group:
            player = await lay_watched(wires, long_script())
            hosts = [group.create_task(_host_games(node, number)) for number in range(_GAMES)]
            until = time.perf_counter() + _SECONDS
            while time.perf_counter() < until:
                if player.over:
                    player = await lay_watched(wires, player.script)
                sent = await player.move()
                delays.append(time.perf_counter() - sent)
                await asyncio.sleep(_PAUSE)
            for host in hosts:
                host.cancel()
        chosen = await asyncio.to_thread(_moves_chosen, node)
        memory = max(child.memory_info().rss for child in node.process.children())
    if not chosen.get("full"):
        raise Miscount("The expert finished no search.")
    moves, p99 = sum(chosen.values()), 1000 * percentile(delays, 99)
    return [
        Figure("thinking_p99_ms", "A move beside 50 expert games, p99", p99, "ms", most=100),
        Figure("thinking_moves_per_s", "The bots' moves", moves / _SECONDS, "a second").as_detail(),
        Figure(
            "thinking_share",
            "Their moves that were not hurried",
            100 * chosen["full"] / moves,
            "%",
        ),
        Figure(
            "thinking_process_mib", "A thinking process's memory", memory / 2**20, "MiB"
        ).as_detail(),
    ]


async def _host_games(node: Server, number: int) -> None:
    """Keeps one game going, for a player of its own who watches it."""
    await asyncio.sleep(number / _GAMES)
    options = TableOptions(bots=["hard"] * 4, host_only=True, start_when_full=True)
    async with Client(node.address) as client:
        await client.create_player("Host")
        while True:
            game_id = (await client.create_game(options=options)).game.id
            async for _ in client.watch_game(game_id):
                pass


def _moves_chosen(node: Server) -> dict[str, float]:
    counts = re.findall(r'thinking_moves_total\{search="(\w+)"\} (\S+)', node.metrics())
    return {chooser: float(count) for chooser, count in counts}
