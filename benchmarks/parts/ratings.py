"""Whether profiles and the leaderboard slow down as players pile up, and how long a void takes."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from random import Random

from benchmarks import plans, stock
from benchmarks.figures import Figure
from benchmarks.loads import median_ms
from benchmarks.results import all_counted, enter
from benchmarks.rig import Miscount, Rig, Server
from benchmarks.wires import Wires, bearer
from citadels.v1 import rating_pb2 as pb
from citadels.v1.admin_pb2 import VoidGameRequest
from citadels.v1.admin_pb2_grpc import AdminServiceStub
from citadels.v1.lobby_pb2 import CreatePlayerRequest
from citadels.v1.lobby_pb2_grpc import LobbyServiceStub
from citadels.v1.rating_pb2_grpc import RatingServiceStub

_SIZES = (10_000, 100_000)
_VOID_AMONG = 10_000  # games of four seats
_CALLS = 50
_TABLES = ("players", "ratings", "rating_history")
_PAGE = 20
_MIDDLE = "0~1400.0~0"

# Player 1 has 1,000 games and the others 10. A third are provisional, and one in 50 is erased.
_FILL = """
WITH new AS (
    SELECT n, left(md5(n::text), 16) AS id, CASE n WHEN 1 THEN 1000 ELSE 10 END AS games
    FROM generate_series(%s::int, %s::int) AS n
),
named AS (
    INSERT INTO players (id, name, program)
    SELECT id, 'Player ' || n, true FROM new WHERE mod(n, 50) > 0
),
rated AS (
    INSERT INTO ratings
    SELECT id,
           jsonb_build_object('games', games, 'career', jsonb_build_object(
               'estimate', ARRAY[rating, 60], 'lead', 5)),
           CASE WHEN mod(n, 3) > 0 THEN rating - 120 END, 2e12
    FROM new,
         LATERAL (SELECT 1000 + mod(n * 7919::bigint, 1000003) / 1000.0::float8 AS rating) AS own
)
INSERT INTO rating_history
SELECT id, number, 1500, 60, id, 0 FROM new, generate_series(1, games) AS number
ORDER BY mod(n + number * 7919, 10007)  -- one player's rows lie far apart, as they do in use
"""

Call = Callable[[], Awaitable[object]]


async def measure(rig: Rig) -> list[Figure]:
    plans.prepare(rig)
    times: dict[str, list[float]] = {}
    pages: dict[str, list[int]] = {}
    sequential = stored = 0
    with rig.node() as node:
        async with Wires(node.address) as wires:
            figures = await _void(rig, node, wires)
            calls = _calls(wires, rig)
            for size in _SIZES:
                rig.sql(_FILL, stored + 1, size)
                stored = size
                stock.tidy(rig)
                for label, call in calls.items():
                    times.setdefault(label, []).append(
                        await median_ms(call() for _ in range(_CALLS))
                    )
                    with plans.scans(rig, _TABLES) as scans:
                        await call()
                    pages.setdefault(label, []).append(sum(scans.values()))
                    sequential += sum(scan.startswith("Seq Scan") for scan in scans)
    for label in calls:
        touched = ", then ".join(map(str, pages[label]))
        taken = ", then ".join(f"{ms:.1f}" for ms in times[label])
        figures.append(Figure(f"pages: {label}", f"{label}: pages touched", touched))
        figures.append(Figure(f"ms: {label}", f"{label}: time", taken, "ms"))
    return [*figures, Figure("ratings_sequential_scans", "Tables read from end to end", sequential)]


async def _void(rig: Rig, node: Server, wires: Wires) -> list[Figure]:
    async def counted() -> None:
        while not all_counted(rig.url):  # noqa: ASYNC110
            await asyncio.sleep(0.2)

    channel, random = wires.connect().channel, Random(0)
    made = await LobbyServiceStub(channel).CreatePlayer(CreatePlayerRequest(name="Moderator"))
    rig.sql("UPDATE players SET moderator = true WHERE id = %s", made.player.id)
    players = [f"player{number}" for number in range(500)]
    first, *_ = enter(rig.url, *(random.sample(players, 4) for _ in range(_VOID_AMONG)))
    await counted()
    began, cpu = time.monotonic(), node.process.cpu_times().user
    await AdminServiceStub(channel).VoidGame(
        VoidGameRequest(game_id=first), metadata=bearer(made.token)
    )
    await counted()
    if rig.sql("SELECT count(*) FROM rating_history") != 4 * (_VOID_AMONG - 1):
        raise Miscount("The void game still counts.")
    label = f"A void among {_VOID_AMONG:,} games"
    return [
        Figure("void_seconds", label, time.monotonic() - began, "s", most=60),
        Figure("void_cpu", f"{label}: the node's CPU", node.process.cpu_times().user - cpu, "s"),
    ]


def _calls(wires: Wires, rig: Rig) -> dict[str, Call]:
    ratings = RatingServiceStub(wires.connect().channel)

    def profile(number: int, points: int) -> Call:
        request = pb.GetProfileRequest(player_id=rig.sql("SELECT left(md5(%s), 16)", str(number)))

        async def call() -> None:
            if len((await ratings.GetProfile(request)).profile.history) != points:
                raise Miscount(f"A profile did not have {points} points.")

        return call

    def page(token: str) -> Call:
        request = pb.GetLeaderboardRequest(page_size=_PAGE, page_token=token)

        async def call() -> None:
            if len((await ratings.GetLeaderboard(request)).entries) != _PAGE:
                raise Miscount("A page of the leaderboard was not full.")

        return call

    return {
        "A profile of 10 games": profile(2, 10),
        "A profile of 1,000 games": profile(1, 100),
        "The leaderboard's first page": page(""),
        "A page from its middle": page(_MIDDLE),
    }
