"""Chooses the moves of the server's bots: at once for the quick ones, in a pool for the others."""

import asyncio
import hmac
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic

from citadels import bots, engine
from citadels.eventstore import EventStore
from citadels.services.games import pool_jobs
from citadels.services.games.stored_games import StoredGames, is_too_long
from citadels.services.runtime import metrics
from citadels.services.runtime.fairness import Party, working_for
from citadels.services.runtime.pool import JobFailed, ProcessPool
from citadels.tables.clock import bot_to_move
from citadels.tables.seating import STAND_IN
from citadels.tables.table import Table

NICENESS = 10
LEAD = 1000  # ms before its due time, at most, that a bot starts to think

_CLAIM = 2500  # ms for which a claim outlasts the move's time, should its node die
_WARM_UP_SECONDS = 2
_SEARCHING = 0.7  # the share of the time after which a search stops, to leave some for its answer


def thinker_to_move(table: Table) -> bool:
    return bot_to_move(table) in bots.THINKING_BOTS


def has_thinker(table: Table) -> bool:
    return any(seat.bot in bots.THINKING_BOTS for seat in table.outline.seats)


def quick_move(bot: str, table: Table) -> engine.Move:
    assert table.state is not None
    return bots.load(bot, _seed(table)).choose(engine.view(table.state, table.waiting_on))


class Thinking:
    """`think_time` is the least wait for a thinking bot's move, in milliseconds."""

    def __init__(
        self,
        pool: ProcessPool,
        stored_games: StoredGames,
        store: EventStore,
        now: Callable[[], int],
        think_time: int,
    ) -> None:
        self._pool = pool
        self._stored_games = stored_games
        self._store = store
        self._now = now
        self._think_time = think_time

    async def claim(self, game_id: str, table: Table, due: int) -> bool:
        """Puts off the stored due time, so that no other node thinks about the same move."""
        now = self._now()
        until = now + self._wait(due) + _CLAIM
        # A later time is no claim: the release before these bots puts their games off by a minute.
        claimed = range(now + 1, now + LEAD + self._think_time + 2 * _CLAIM)
        return await self._store.claim(game_id, table.revision, due, claimed, until)

    async def move(self, game_id: str, table: Table, due: int, party: Party) -> engine.Move:
        """Returns at a time that is fixed before the thinking starts, so it tells no card."""
        working_for.set(party)
        stored = None if is_too_long(table) else await self._stored_games.up_to(game_id, table)
        await self._pool.warm_up(_WARM_UP_SECONDS)
        began, seconds, move = monotonic(), self._wait(due) / 1000, None
        if stored is not None:
            seat, bot, until = table.waiting_on, bot_to_move(table), began + _SEARCHING * seconds
            think = partial(pool_jobs.bot_move, stored, seat, bot, _seed(table), until)
            with suppress(TimeoutError, JobFailed):
                async with asyncio.timeout(seconds):
                    move = await self._pool.run(party, think)
        metrics.THINKING_MOVES.labels("pool" if move else STAND_IN).inc()
        move = move or quick_move(STAND_IN, table)
        await asyncio.sleep(began + seconds - monotonic())
        return move

    def _wait(self, due: int) -> int:
        return max(due - self._now(), self._think_time)


def _seed(table: Table) -> int:
    """From the secret key, so that nobody can predict it and a chosen seed repeats a whole game."""
    assert table.state is not None
    return int.from_bytes(hmac.digest(table.key, b"bot %d" % table.state.events, "sha256")[:8])
