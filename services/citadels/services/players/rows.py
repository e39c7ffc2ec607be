"""The tables of players: names, the hashes of tokens, and recent changes to either."""

from collections.abc import Collection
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
_changes = table("player_changes", column("id", Text), column("player_id", Text))

_IDS = any_(bindparam("ids", type_=ARRAY(Text)))
_CREATE = insert(_players)
_BY_IDS = select(_players).where(_players.c.id == _IDS)
_OWNERS = select(_players.c.token_hash, _players.c.id).where(
    _players.c.token_hash == any_(bindparam("hashes", type_=ARRAY(LargeBinary)))
)
_CHANGES = select(_changes)


class PlayerRow(NamedTuple):
    """What is stored of a player. An erased or unknown one has only the defaults."""

    name: str = ""
    token_hashes: frozenset[bytes] = frozenset()


class PlayerRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, player: str, name: str, token_hash: bytes) -> None:
        """Adds a player. Raises `Rejected` if the id or the hash is taken."""
        await self._database.execute(
            _CREATE, {"id": player, "name": name, "token_hash": token_hash}
        )

    async def read(self, players: Collection[str]) -> dict[str, PlayerRow]:
        """These players, by id. An erased or unknown one is left out."""
        rows = await self._database.execute(_BY_IDS, {"ids": list(players)})
        return {row.id: PlayerRow(row.name, frozenset([row.token_hash])) for row in rows}

    async def owners(self, token_hashes: Collection[bytes]) -> dict[bytes, str]:
        """The player that each of these tokens belongs to. One that does not work is left out."""
        return dict(await self._database.execute(_OWNERS, {"hashes": list(token_hashes)}))

    async def rename(self, player: str, name: str) -> bool:
        """Changes a name, and says whether the player exists."""
        change = update(_players).where(_players.c.id == player).values(name=name)
        return bool(await self._database.execute(change.returning(_players.c.id)))

    async def replace_token(self, old_hash: bytes, new_hash: bytes) -> None:
        """Ends a token in favour of another. It changes nothing if the old one has ended."""
        await self._database.execute(
            update(_players).where(_players.c.token_hash == old_hash).values(token_hash=new_hash)
        )

    async def erase(self, player: str) -> None:
        """Deletes a player's name and token. Its id stays in events, and means nothing."""
        await self._database.execute(delete(_players).where(_players.c.id == player))

    async def changes(self) -> dict[str, str]:
        """The player of each recent change, by the change's id. A trigger records them."""
        return dict(await self._database.execute(_CHANGES))

    async def drop_changes(self, ids: Collection[str]) -> None:
        await self._database.execute(
            delete(_changes).where(_changes.c.id == _IDS), {"ids": list(ids)}
        )
