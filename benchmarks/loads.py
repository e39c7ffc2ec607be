"""Loads: as fast as the server goes, at a given rate, and one call at a time."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Awaitable, Iterable, Sequence
from random import Random

from benchmarks.figures import percentile
from benchmarks.matches import Match
from benchmarks.meter import Usage
from benchmarks.rig import Miscount, Server

AT_ONCE = 20

_WARM_UP = 10  # moves, in each of the first games


async def cost_of_a_move(
    server: Server, matches: Sequence[Match], at_once: int = AT_ONCE, seconds: float = math.inf
) -> Usage:
    """Plays the matches until they end or time is up, and measures while `at_once` go on."""
    waiting = deque(matches)
    await asyncio.gather(*(match.play(_WARM_UP) for match in matches[:at_once]))

    def made() -> int:
        return sum(match.made for match in matches)

    async def play_in_turn() -> Usage:
        while waiting and time.perf_counter() < until:
            match = waiting.popleft()
            while not match.over and time.perf_counter() < until:
                await match.move()
            await match.settle()
        return meter.read().each(made() - warm)

    warm, meter, until = made(), server.meter(), time.perf_counter() + seconds
    first, *others = asyncio.as_completed([play_in_turn() for _ in range(at_once)])
    usage = await first
    await asyncio.gather(*others)
    return usage


class Playing:
    """Matches played in rounds of a given number of moves, `at_once` at a time, flat out."""

    def __init__(
        self, server: Server, matches: Sequence[Match], moves: int, at_once: int = AT_ONCE
    ) -> None:
        self._server = server
        self._waiting = deque(matches)
        self._moves = moves
        self._at_once = at_once

    async def __call__(self) -> Usage:
        """The cost of a move in the next round."""
        left = self._moves

        async def play_in_turn() -> None:
            nonlocal left
            while left:
                if not self._waiting:
                    raise Miscount("Too few games are left to keep up the load.")
                match = self._waiting.popleft()
                while left and not match.over:
                    left -= 1
                    await match.move()
                await match.settle()
                if not match.over:
                    self._waiting.appendleft(match)

        meter = self._server.meter()
        await asyncio.gather(*(play_in_turn() for _ in range(self._at_once)))
        return meter.read().each(self._moves)


async def delays_at(
    rate: float, matches: Sequence[Match], seconds: float, seed: int = 0
) -> list[float]:
    """The delay from each move to its spectators, at `rate` moves a second in all.

    Moves fall due at random, on a schedule that a slow answer does not put back.
    """
    delays: list[float] = []
    began = time.perf_counter()

    async def play(match: Match, random: Random) -> None:
        due = 0.0
        while not match.over and (due := due + random.expovariate(rate / len(matches))) < seconds:
            await asyncio.sleep(began + due - time.perf_counter())
            delays.append(await match.timed_move())

    await asyncio.gather(*(play(match, Random(seed << 16 | n)) for n, match in enumerate(matches)))
    return delays


async def median_ms(calls: Iterable[Awaitable[object]]) -> float:
    """The usual wall time of the calls, made one after another. Give them as a generator."""
    times, began = [], time.perf_counter()
    for call in calls:
        await call
        ended = time.perf_counter()
        times.append(ended - began)
        began = ended
    return 1000 * percentile(times, 50)
