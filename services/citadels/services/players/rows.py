"""Players' names, and the hashes of their tokens."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import (
    ARRAY,
    LargeBinary,
    Text,
    any_,
    bindparam,
    column,
    delete,
    insert,
    select,
    table,
    update,
)

from citadels.eventstore import Database

_players = table(
    "players", column("id", Text), column("name", Text), column("token_hash", LargeBinary)
)
_ALL = select(_players.c.id, _players.c.name)
_BY_TOKEN = _ALL.where(_players.c.token_hash == bindparam("token_hash"))
_BY_IDS = _ALL.where(_players.c.id == any_(bindparam("ids", type_=ARRAY(Text))))


class PlayerRow(NamedTuple):
    """A player."""

    id: str
    name: str


class PlayerRows:
    """The table of players."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, player_id: str, name: str, token_hash: bytes) -> None:
        """Adds a player. Raises `Rejected` if the id or the hash is taken."""
        await self._database.execute(
            insert(_players).values(id=player_id, name=name, token_hash=token_hash)
        )

    async def by_token(self, token_hash: bytes) -> PlayerRow | None:
        """The player whose token has this hash."""
        rows = await self._database.execute(_BY_TOKEN, {"token_hash": token_hash})
        return PlayerRow(*rows[0]) if rows else None

    async def names(self, player_ids: Iterable[str]) -> dict[str, str]:
        """The names of these players. An erased or unknown one is left out."""
        rows = await self._database.execute(_BY_IDS, {"ids": list(player_ids)})
        return dict(rows)

    async def rename(self, player_id: str, name: str) -> bool:
        """Changes a name, and says whether the player exists."""
        return await self._change(player_id, name=name)

    async def replace_token(self, player_id: str, token_hash: bytes) -> bool:
        """Ends the old token in favour of this one, and says whether the player exists."""
        return await self._change(player_id, token_hash=token_hash)

    async def erase(self, player_id: str) -> None:
        """Deletes a player's name and token. Its id stays in events, and means nothing."""
        await self._database.execute(delete(_players).where(_players.c.id == player_id))

    async def _change(self, player_id: str, **values: str | bytes) -> bool:
        change = update(_players).where(_players.c.id == player_id).values(values)
        return bool(await self._database.execute(change.returning(_players.c.id)))
