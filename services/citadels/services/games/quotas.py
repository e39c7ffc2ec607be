"""The limit on a player's unfinished games, which holds for calls that race, on any nodes."""

import json
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from sqlalchemy import text

from citadels.eventstore import Batches, Database, Frequent, Unavailable
from citadels.services.games import lists
from citadels.services.runtime.background import uninterrupted
from citadels.services.runtime.limits import GAMES, Limits
from citadels.tables.refusal import Refusal

T = TypeVar("T")

# It locks all of a batch's lists first, in the order given, so that two batches cannot deadlock.
_CLAIM = Frequent(
    text("""
    SELECT claim_room(claim ->> 0, claim ->> 1, claim -> 2)
    FROM jsonb_array_elements(CAST(:claims AS jsonb)) WITH ORDINALITY AS claims (claim, place)
    WHERE (SELECT count(pg_advisory_xact_lock(hashtextextended(label, 0)))
           FROM unnest(CAST(:labels AS text[])) AS label) > 0
    ORDER BY place
""")
)
_RELEASE = Frequent(text("DELETE FROM room_claims WHERE id = ANY (:claims)"))


class _Claim(NamedTuple):
    id: str
    game_id: str
    labels: tuple[str, ...]  # of the lists that count. The first names its lock


class Quotas:
    """Counts a game against the limit from before it is stored, by a claim in the database.

    A claim that a crash or an outage leaves behind lapses after a minute.
    """

    def __init__(self, database: Database, limits: Limits) -> None:
        self._database = database
        self._most = limits.of(GAMES).player
        self._claims = Batches(self._claim_all)
        self._releases = Batches(self._release_all)

    async def enter(self, game_id: str, player: str, store: Callable[[], Awaitable[T]]) -> T:
        """Calls `store`, if the player may have this game."""
        # Shielded, because a caller who hangs up must not release the claim early.
        return await uninterrupted(self._enter(game_id, player, store))

    async def _enter(self, game_id: str, player: str, store: Callable[[], Awaitable[T]]) -> T:
        claim = _Claim(secrets.token_hex(8), game_id, lists.unfinished_of(player))
        if not await self._claims.get(claim):
            raise Refusal("TOO_MANY_GAMES", "player_games", limit=self._most)
        try:
            stored = await store()
        except Refusal:
            await self._release(claim)
            raise
        await self._release(claim)
        return stored

    async def _release(self, claim: _Claim) -> None:
        with suppress(Unavailable):
            await self._releases.get(claim.id)

    async def _claim_all(self, claims: list[_Claim]) -> dict[_Claim, bool]:
        """Whether there was room for each."""
        asked = [(claim.id, claim.game_id, [(claim.labels, self._most)]) for claim in claims]
        values = {"claims": json.dumps(asked), "labels": sorted({one.labels[0] for one in claims})}
        rows = await self._database.execute(_CLAIM, values)
        return {claim: full is None for claim, (full,) in zip(claims, rows, strict=True)}

    async def _release_all(self, claims: list[str]) -> dict[str, None]:
        await self._database.execute(_RELEASE, {"claims": claims})
        return {}
