"""Whether moves, lists and the search for due games slow down as stored games pile up."""

import asyncio
from typing import NamedTuple

from benchmarks import plans, stock
from benchmarks.figures import Figure
from benchmarks.loads import AT_ONCE, cost_of_a_move, median_ms
from benchmarks.matches import Match, lay, lay_watched
from benchmarks.rig import Rig, Server
from benchmarks.scripts import script
from benchmarks.wires import Wires, in_batches
from citadels.eventstore import Database, EventStore
from citadels.services.games.follower import SWEEP_SECONDS
from citadels.v1 import lobby_pb2
from citadels.v1.lobby_pb2_grpc import LobbyServiceStub

_SIZES = (10_000, 100_000)
_MOVES_IN = 4
_CALLS = 200
_DUE_BATCH = 200
_END_OF_TIME = 2**45


class _Costs(NamedTuple):
    move: float
    page: float
    due: float
    scans: dict[str, int]


async def measure(rig: Rig) -> list[Figure]:
    plans.prepare(rig)
    costs, stored = [], 0
    with rig.node() as node:
        async with Wires(node.address) as wires:
            original = await lay(wires, script(0))
            await original.play(_MOVES_IN)
            for size in _SIZES:
                matches = await in_batches(lay_watched(wires, script(n)) for n in range(AT_ONCE))
                *_, cold = stock.copies(rig, original, size - stored)
                stored = size
                stock.tidy(rig)
                costs.append(await _costs(rig, node, matches, cold))
    figures = [
        Figure(f"{key}_ms_among_{size}", f"{label}, among {size:,} games", cost[place], "ms")
        for place, key, label in [
            (0, "move_cpu", "CPU for a move"),
            (1, "list", "A page of `ListGames`"),
            (2, "due", f"Finding {_DUE_BATCH} due games"),
        ]
        for size, cost in zip(_SIZES, [(c.move, c.page, c.due) for c in costs], strict=True)
    ]
    scans = sorted({scan for cost in costs for scan in cost.scans})
    for scan in scans:
        pages = ", then ".join(str(cost.scans.get(scan, "unused")) for cost in costs)
        figures.append(Figure(f"plan: {scan}", f"Pages touched: {scan}", pages))
    sequential = sum(scan.startswith("Seq Scan") for scan in scans)
    return [*figures, Figure("sequential_scans", "Tables read from end to end", sequential)]


async def _costs(rig: Rig, node: Server, matches: list[Match], cold: Match) -> _Costs:
    lobby = LobbyServiceStub(cold.players[0].connection.channel)
    request = lobby_pb2.ListGamesRequest()

    async def next_page() -> None:
        request.page_token = (await lobby.ListGames(request)).next_page_token

    database = Database(rig.url)
    store = EventStore(database)
    try:
        page = await median_ms(next_page() for _ in range(_CALLS))
        due = await median_ms(store.due(_END_OF_TIME, _DUE_BATCH) for _ in range(_CALLS))
        with plans.scans(rig) as scans:
            await asyncio.sleep(SWEEP_SECONDS + 0.5)  # for what a node asks by itself
            await cold.move()
            await next_page()
            await store.due(_END_OF_TIME, _DUE_BATCH)
    finally:
        await database.close()
    return _Costs(1000 * (await cost_of_a_move(node, matches)).cpu, page, due, scans)
