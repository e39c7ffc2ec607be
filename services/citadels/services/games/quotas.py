"""The limits on unfinished games, which hold for calls that race, on any number of nodes."""

import json
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import text

from citadels.eventstore import Database, Frequent, Unavailable
from citadels.services.games import lists
from citadels.services.runtime.background import uninterrupted
from citadels.services.runtime.limits import Limits
from citadels.tables.refusal import Refusal

T = TypeVar("T")

_CLAIM = Frequent(text("SELECT claim_room(:claim, :game_id, CAST(:quotas AS jsonb))"))
_RELEASE = Frequent(text("DELETE FROM room_claims WHERE id = :claim"))


class Quotas:
    """Counts a game against its limits from before it is stored, by a claim in the database.

    A claim that a crash or an outage leaves behind lapses after a minute.
    """

    def __init__(self, database: Database, limits: Limits) -> None:
        self._database = database
        self._limits = limits

    async def enter(
        self, game_id: str, player: str, store: Callable[[], Awaitable[T]], address: str = ""
    ) -> T:
        """Calls `store`, if the player, and the address if there is one, may have this game."""
        # Or a caller could hang up to drop its claim while its game is still being stored.
        return await uninterrupted(self._enter(game_id, player, store, address))

    async def _enter(
        self, game_id: str, player: str, store: Callable[[], Awaitable[T]], address: str
    ) -> T:
        limits, claim = self._limits, secrets.token_hex(8)
        quotas = [([*lists.unfinished_of(player)], limits.games_per_player)]
        if address:
            quotas.append(([lists.of_address(address)], limits.games_per_address))
        values = {"claim": claim, "game_id": game_id, "quotas": json.dumps(quotas)}
        [(full,)] = await self._database.execute(_CLAIM, values)
        if full is not None:
            raise Refusal(
                "TOO_MANY_GAMES", "address_games" if full else "player_games", limit=quotas[full][1]
            )
        try:
            stored = await store()
        except Refusal:
            await self._release(claim)
            raise
        await self._release(claim)
        return stored

    async def _release(self, claim: str) -> None:
        with suppress(Unavailable):
            await self._database.execute(_RELEASE, {"claim": claim})
