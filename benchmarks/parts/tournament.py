"""A tournament of programs from start to end, and the pairing of a very large one."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack
from datetime import timedelta
from itertools import combinations

from benchmarks.figures import Figure
from benchmarks.rig import Miscount, Rig
from citadels import bots
from citadels.cli.bots.strategy import choose_move
from citadels.client import Client, Daemon, Strategy
from citadels.competition.pairing import pair
from citadels.v1.board_pb2 import Move
from citadels.v1.table_pb2 import Update
from citadels.v1.tournament_pb2 import Tournament

_PROGRAMS = 64
_ROUNDS = 5
_CROWD = 1000
_CROWD_ROUNDS = 20


class _Greedy(Strategy):
    def __init__(self) -> None:
        self._bot = bots.load("greedy")

    async def choose(self, update: Update) -> Move:
        return choose_move(self._bot, update)


async def measure(rig: Rig) -> list[Figure]:
    seconds, crowd_repeats = zip(*(_pair_a_crowd(seats) for seats in (2, 4, 8)), strict=True)
    with rig.node() as node:
        meter = node.meter()
        played = await _play(node.address)
        usage = meter.read()
    tables = [table for paired in played.rounds for table in paired.tables]
    if {row.games for row in played.standings} != {_ROUNDS} or len(played.standings) != _PROGRAMS:
        raise Miscount("Not every program played every round.")
    if any(result.finished_by_bot for table in tables for result in table.results):
        raise Miscount("The server's bot finished a program's game.")
    moves = rig.sql("SELECT count(*) FROM events WHERE payload ->> 'type' = 'moved'")
    repeats = _repeats(table.player_ids for table in tables)
    whole = f"{_PROGRAMS} programs through {_ROUNDS} rounds of four seats"
    pairing = f"CPU to pair {_CROWD:,} entrants, at worst"
    return [
        Figure("tournament_s", whole, usage.wall, "s"),
        Figure("tournament_moves", f"Moves in its {len(tables)} games", moves, detail=True),
        Figure(
            "tournament_cpu_s", "Its CPU, in the server and PostgreSQL", usage.cpu, "s"
        ).as_detail(),
        Figure("tournament_repeats", "Times that two of them met again", repeats, detail=True),
        Figure("pairing_cpu_s", pairing, max(seconds), "s", most=1),
        Figure(
            "pairing_repeats", "Times that two of those met again", sum(crowd_repeats)
        ).as_detail(),
    ]


async def _play(address: str) -> Tournament:
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(address)) for _ in range(_PROGRAMS)]
        for number, client in enumerate(clients):
            await client.create_player(f"Program {number}")
        organiser, patient = clients[0], timedelta(hours=1)
        cup = await organiser.create_tournament("Cup", _ROUNDS, time_limit=patient)
        await asyncio.gather(*(client.join_tournament(cup.id) for client in clients))
        async with asyncio.TaskGroup() as tasks:
            daemons = [tasks.create_task(Daemon(client, _Greedy).run()) for client in clients]
            cup = await organiser.start_tournament(cup.id)
            while not cup.finished:
                await asyncio.sleep(0.25)
                cup = await organiser.get_tournament(cup.id)
            for daemon in daemons:
                daemon.cancel()
        return cup


def _pair_a_crowd(seats: int) -> tuple[float, int]:
    """The CPU seconds of the slowest round's pairing, and all the repeats, with drawn places."""
    chance, slowest = random.Random(seats), 0.0
    points = Counter(dict.fromkeys(map(str, range(_CROWD)), 0))
    past: list[tuple[str, ...]] = []
    for _ in range(_CROWD_ROUNDS):
        began = time.process_time()
        tables = pair(dict(points.most_common()), seats, past)
        slowest = max(slowest, time.process_time() - began)
        past += tables
        for table in tables:
            for earned, player in enumerate(chance.sample(table, len(table))):
                points[player] += earned
    return slowest, _repeats(past)


def _repeats(tables: Iterable[Sequence[str]]) -> int:
    met = Counter(two for table in tables for two in combinations(sorted(table), 2))
    return met.total() - len(met)
