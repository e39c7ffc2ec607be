"""Who is looking for which kind of table, and when each was last heard from."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import text

from citadels.eventstore import Database

_COLUMNS = "player_id, pool, game_id, request, allow_bots, ignore_streams, seen_at"
_OF_PLAYER = text(f"SELECT {_COLUMNS} FROM seeks WHERE player_id = :player")
_SINCE = text(f"SELECT {_COLUMNS} FROM seeks WHERE seen_at >= :time")
_SAVE = text(f"""
    INSERT INTO seeks ({_COLUMNS})
    VALUES (:player, :pool, :game_id, :request, :allow_bots, :ignore_streams, :seen_at)
    ON CONFLICT (player_id, pool) DO UPDATE SET
        game_id = :game_id, request = :request, allow_bots = :allow_bots,
        ignore_streams = :ignore_streams, seen_at = :seen_at
    WHERE seeks.game_id = :before
    RETURNING 1
""")
_RENEW = text("UPDATE seeks SET seen_at = :time WHERE player_id = :player AND game_id = :game_id")


class Seek(NamedTuple):
    """A player's latest search in one pool. Whether it has the seat is for the game to say."""

    player: str
    pool: str
    game_id: str = ""  # written before the seat is taken, so that a retry goes to the same table
    request: str = ""  # a hash of the request's id
    allow_bots: bool = False
    ignore_streams: bool = False
    seen_at: int = 0


class Seeks:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, player: str) -> list[Seek]:
        return [Seek(*row) for row in await self._database.execute(_OF_PLAYER, {"player": player})]

    async def since(self, time: int) -> list[Seek]:
        return [Seek(*row) for row in await self._database.execute(_SINCE, {"time": time})]

    async def save(self, seek: Seek, before: str) -> bool:
        """Stores a seek, unless the stored one has gone on from the game `before` meanwhile."""
        return bool(await self._database.execute(_SAVE, {**seek._asdict(), "before": before}))

    async def renew(self, seeks: Collection[Seek], time: int) -> None:
        for seek in seeks:
            values = {"player": seek.player, "game_id": seek.game_id, "time": time}
            await self._database.execute(_RENEW, values)
