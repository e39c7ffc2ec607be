"""Work on a game's past: how long it takes, and what it does to live games meanwhile."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import NoReturn

from benchmarks import stock
from benchmarks.figures import Figure, delays, percentile
from benchmarks.loads import delays_at, median_ms
from benchmarks.matches import Match, lay, lay_watched, new_player
from benchmarks.rig import Miscount, Rig
from benchmarks.scripts import long_script, script
from benchmarks.wires import Wires, bearer, in_batches
from citadels.v1 import game_pb2, replay_pb2
from citadels.v1.game_pb2_grpc import GameServiceStub
from citadels.v1.replay_pb2_grpc import ReplayServiceStub

_LIVE_GAMES = 10
_LIVE_RATE = 100
_SECONDS = 5


async def measure(rig: Rig) -> list[Figure]:
    with rig.node() as node:
        async with Wires(node.address) as wires:
            usual, long = await lay(wires, script(0)), await lay(wires, long_script())
            for match in usual, long:
                await match.play(len(match.script.moves))
            return [*await _loading(rig, wires, usual, long), *await _stalls(wires, long)]


async def _loading(rig: Rig, wires: Wires, usual: Match, long: Match) -> list[Figure]:
    games = GameServiceStub(wires.connect().channel)

    async def get(matches: Sequence[Match], revision: int = 0) -> float:
        requests = [game_pb2.GetGameRequest(game_id=m.game_id, revision=revision) for m in matches]
        return await median_ms(games.GetGame(request) for request in requests)

    copies = stock.copies(rig, usual, 100)
    cold, warm, seek = await get(copies), await get(copies), await get(copies, usual.revision // 2)
    cold_long = await get(stock.copies(rig, long, 10))
    return [
        Figure("warm_game_ms", "`GetGame` from memory", warm, "ms"),
        Figure("cold_game_ms", f"Loading a cold game of {usual.revision} events", cold, "ms"),
        Figure("seek_ms", "Seeking to its middle", seek, "ms"),
        Figure("cold_long_game_ms", f"Loading a long game, of {long.revision:,}", cold_long, "ms"),
    ]


async def _stalls(wires: Wires, long: Match) -> list[Figure]:
    connection = wires.connect()
    replays = ReplayServiceStub(connection.channel)

    async def replay() -> None:
        request = replay_pb2.ReplayGameRequest(game_id=long.game_id).SerializeToString()
        updates = len([update async for update in connection.replay_game(request)])
        if updates != long.revision:
            raise Miscount(f"A replay of {long.revision} events had {updates} updates.")

    async def export() -> bytes:
        request = replay_pb2.ExportGameRequest(game_id=long.game_id)
        return (await replays.ExportGame(request)).record

    async def import_anew() -> None:
        player = await new_player(wires)  # the same player's record would be stored only once
        request = replay_pb2.ImportGameRequest(record=record)
        await replays.ImportGame(request, metadata=bearer(player.token))

    record = await export()
    live = await in_batches(lay_watched(wires, long.script, 1) for _ in range(_LIVE_GAMES))
    calm = percentile(await delays_at(_LIVE_RATE, live, _SECONDS), 99)
    figures = [Figure("undisturbed_p99_ms", "Live games by themselves, p99", 1000 * calm, "ms")]
    for name, work in ("replay", replay), ("export", export), ("import", import_anew):
        alone = await median_ms(work() for _ in range(3))
        chore = asyncio.create_task(_repeat(work))
        try:
            disturbed = await delays_at(_LIVE_RATE, live, _SECONDS)
            if chore.done():
                chore.result()
        finally:
            chore.cancel()
        figures.append(Figure(f"long_{name}_ms", f"The long game's {name}", alone, "ms"))
        figures += delays(f"during_{name}", f"Live games during its {name}", disturbed)
    return figures


async def _repeat(work: Callable[[], Awaitable[object]]) -> NoReturn:
    while True:
        await work()
