"""Chooses the moves of the server's bots: at once for the quick ones, in a pool for the others."""

import asyncio
import hmac
import math
from functools import partial
from time import monotonic

from citadels import bots, engine
from citadels.services.games import pool_jobs
from citadels.services.games.stored_games import StoredGames
from citadels.services.runtime import metrics
from citadels.services.runtime.fairness import Party, working_for
from citadels.services.runtime.pool import ProcessPool
from citadels.tables.clock import bot_to_move
from citadels.tables.table import Outline, Table

NICENESS = 10
ALIASES = {"expert": "hard"}
LISTED = tuple(bot for bot in bots.BOTS if bot not in ALIASES)

_WARM_UP_SECONDS = 2
_SEARCHING = 0.7  # the share of the time after which a search stops, to leave some for its answer


def thinker_to_move(table: Table) -> bool:
    return bot_to_move(table) in bots.THINKING_BOTS


def quick_move(bot: str, table: Table) -> engine.Move:
    assert table.state is not None
    return bots.load(bot, _seed(table)).choose(engine.view(table.state, table.waiting_on))


class Thinking:
    """`think_time` is the least wait for a thinking bot's move, in milliseconds."""

    def __init__(self, pool: ProcessPool, stored_games: StoredGames, think_time: int) -> None:
        self._pool = pool
        self._stored_games = stored_games
        self.think_time = think_time

    async def move(self, game_id: str, table: Table, wait: int, party: Party) -> pool_jobs.Thought:
        """Returns after `wait` ms, or if the pool is late after a multiple of it, so that the time
        tells as little as possible of the bot's cards. Raises `JobFailed`.
        """
        working_for.set(party)
        stored = await self._stored_games.up_to(game_id, table)
        await self._pool.warm_up(_WARM_UP_SECONDS)
        began, seconds = monotonic(), max(wait, 1) / 1000
        until = math.inf if _needs_full_strength(table.outline) else began + _SEARCHING * seconds
        seat, bot = table.waiting_on, bot_to_move(table)
        think = partial(pool_jobs.bot_move, stored, seat, bot, _seed(table), until)
        thought = await self._pool.run(party, think)
        metrics.THINKING_MOVES.labels("hurried" if thought.hurried else "full").inc()
        await asyncio.sleep((began - monotonic()) % seconds)
        return thought


def _needs_full_strength(outline: Outline) -> bool:
    """Whether the result counts, or the game must be the same each time that it is played."""
    return outline.rated or bool(outline.tournament) or outline.chosen_seed


def _seed(table: Table) -> int:
    """From the secret key, so that nobody can predict it and a chosen seed repeats a whole game."""
    assert table.state is not None
    return int.from_bytes(hmac.digest(table.key, b"bot %d" % table.state.events, "sha256")[:8])
