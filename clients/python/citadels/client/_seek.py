"""Looks for a game until it starts."""

import asyncio
import uuid
from collections.abc import Callable
from contextlib import aclosing, suppress
from datetime import timedelta

from citadels.client._client import Client
from citadels.client._error import CitadelsError
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import GAME_STATE_OPEN, Game

_RENEW_SECONDS = 15
_LEAVE_SECONDS = 2


async def seek(
    client: Client,
    setup: Setup | None = None,
    *,
    time_limit: timedelta | None = None,
    rated: bool = False,
    allow_bots: bool = False,
    on_wait: Callable[[Game], None] | None = None,
) -> Game:
    """Calls `find_game` for as long as it takes, and returns the game once it has started.

    `on_wait` is shown the table whenever its seats change. If the wait is cancelled, the seat is
    given up. If another of the player's searches is matched first, this returns that game.
    """
    request_id, entropy, game, shown = str(uuid.uuid4()), uuid.uuid4().hex, Game(), Game()
    try:
        while True:
            found = await client.find_game(
                setup,
                time_limit=time_limit,
                rated=rated,
                allow_bots=allow_bots,
                entropy=entropy,
                request_id=request_id,
                ignore_streams=True,
            )
            game = found.game
            if game.state != GAME_STATE_OPEN:
                if game.waiting_seat or game.seed:  # and was not closed in that very moment
                    return game
                continue
            with suppress(TimeoutError):
                async with (
                    asyncio.timeout(_RENEW_SECONDS),
                    aclosing(client.watch_game(game.id)) as updates,
                ):
                    async for update in updates:
                        game = update.game
                        if _needs_call(found.game, game, found.seat):
                            break
                        if on_wait and game != shown:
                            on_wait(shown := game)
    except asyncio.CancelledError:
        if game.id and not (game.waiting_seat or game.seed):
            with suppress(CitadelsError, TimeoutError):
                await asyncio.wait_for(client.leave_game(game.id), _LEAVE_SECONDS)
        raise


def _needs_call(found: Game, now: Game, seat: int) -> bool:
    """Whether the table has started or closed, lost the seeker, or filled and waits to hear."""
    seated = now.seats[seat - 1].player_id == found.seats[seat - 1].player_id
    return now.state != GAME_STATE_OPEN or not seated or _is_full(now) > _is_full(found)


def _is_full(game: Game) -> bool:
    return all(seat.player_id for seat in game.seats)
