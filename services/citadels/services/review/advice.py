"""What the expert says of a running game: a hint for one seat, and the chances for anyone."""

import asyncio
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from cachetools import LRUCache

from citadels import engine
from citadels.services.games.pool_jobs import StoredGame
from citadels.services.games.stored_games import StoredGames, require_short
from citadels.services.players.caller import Caller
from citadels.services.review import thinking
from citadels.services.review.moments import Why
from citadels.services.runtime.fairness import Party
from citadels.services.runtime.limits import HINTS
from citadels.services.runtime.locks import Locks
from citadels.services.runtime.pool import JobFailed, ProcessPool
from citadels.tables.play import require_prompt
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table

T = TypeVar("T")

_REMEMBERED = 4096


class Advice:
    """Works an answer out when it is first asked for, and once for all who ask."""

    def __init__(self, pool: ProcessPool, stored_games: StoredGames) -> None:
        self._pool = pool
        self._stored_games = stored_games
        self._answers: LRUCache[Hashable, Any] = LRUCache(_REMEMBERED)
        self._working = Locks()

    async def hint(
        self, game_id: str, table: Table, prompt_revision: int, caller: Caller
    ) -> tuple[engine.Move, float, Why]:
        """A move for the caller's prompt, which is the present one if the revision is 0."""
        player = caller.require_player()
        if table.outline.seat_of(player) and not table.outline.allows_hints:
            raise Refusal("HINT_NOT_ALLOWED", "hint_not_allowed")
        require_prompt(table, player, prompt_revision or table.prompt_revision)
        seat = table.waiting_on
        key = _key(game_id, table, seat)
        if key not in self._answers and not self._working[key].locked():
            caller.spend(HINTS)
        job = partial(thinking.hint_for, seat=seat)
        return await self._once(game_id, table, seat, job, caller.party)

    async def chances(self, game_id: str, table: Table, caller: Caller) -> tuple[float, ...]:
        if table.state is None:
            raise Refusal("GAME_NOT_STARTED", "game_not_started")
        if shares := thinking.shares_of_the_win(table):
            return shares
        job = partial(thinking.live_chances, forfeits=_gone_for_good(table))
        return await self._once(game_id, table, engine.SPECTATOR, job, caller.party)

    async def _once(
        self, game_id: str, table: Table, viewer: int, job: Callable[[StoredGame], T], party: Party
    ) -> T:
        require_short(table)
        key = _key(game_id, table, viewer)
        try:
            async with asyncio.timeout(thinking.PATIENCE_SECONDS), self._working[key]:
                answer: T | None = self._answers.get(key)
                if answer is None:
                    stored = await self._stored_games.up_to(game_id, table)
                    answer = self._answers[key] = await self._pool.run(party, partial(job, stored))
                return answer
        except (TimeoutError, JobFailed):
            raise Refusal("OVERLOADED", "too_busy_to_think", seconds=2) from None


def _gone_for_good(table: Table) -> list[int]:
    seats = enumerate(table.outline.seats, 1)
    return [number for number, seat in seats if seat.absence and seat.absence.final]


def _key(game_id: str, table: Table, viewer: int) -> Hashable:
    """With the time, since a revision can come again after a restore."""
    return game_id, table.prompt_revision, table.prompt_at, viewer, len(_gone_for_good(table))
