"""The rows of players: names, marks, the hashes of tokens, and recent changes to them."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import (
    ARRAY,
    Text,
    any_,
    bindparam,
    delete,
    func,
    select,
    text,
    update,
)

from citadels.eventstore import Batches, Database, Frequent
from citadels.services.players.schema import STANDING, changes, devices, players
from citadels.tables.refusal import Refusal

PLAYER_ID = re.compile("[a-z0-9_]{1,64}")  # anything else is not worth a query

_IDS = any_(bindparam("ids", type_=ARRAY(Text)))
_CREATE = Frequent(
    text("""
    WITH new (id, name, token_hash, program) AS (
        SELECT * FROM unnest(
            CAST(:id AS text[]), CAST(:name AS text[]),
            CAST(:token_hash AS bytea[]), CAST(:program AS boolean[])
        )
    ), named AS (INSERT INTO players (id, name, program) SELECT id, name, program FROM new)
    INSERT INTO devices (token_hash, player_id) SELECT token_hash, id FROM new
""")
)
_BY_IDS = Frequent(
    select(
        players.c.id,
        players.c.name,
        select(func.array_agg(devices.c.token_hash))
        .where(devices.c.player_id == players.c.id)
        .scalar_subquery(),
        players.c.username,
        *(players.c[one] for one in STANDING),
    ).where(players.c.id == _IDS)
)
_CHANGES = Frequent(select(changes))


class PlayerRow(NamedTuple):
    """What is stored of a player. An erased or unknown one has only the defaults."""

    name: str = ""
    token_hashes: frozenset[bytes] = frozenset()
    username: str = ""  # a guest has none. It is not for other players' eyes
    program: bool = False
    moderator: bool = False
    muted: bool = False
    banned: bool = False
    name_locked: bool = False  # a moderator chose the name
    muted_until: datetime | None = None  # None if it has no end
    banned_until: datetime | None = None
    warning: str = ""  # a moderator's, until the player has read it

    def refuse_banned(self) -> None:
        if self.banned:
            if self.banned_until:
                raise Refusal("BANNED", "you_are_banned_until", time=in_utc(self.banned_until))
            raise Refusal("BANNED", "you_are_banned")

    def refuse_muted(self) -> None:
        if self.muted:
            if self.muted_until:
                raise Refusal("MUTED", "you_are_muted_until", time=in_utc(self.muted_until))
            raise Refusal("MUTED", "you_are_muted")


def in_utc(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


class _New(NamedTuple):
    id: str
    name: str
    token_hash: bytes
    program: bool


class PlayerRows:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._creations = Batches(self._create_all)

    async def create(
        self, player: str, name: str, token_hash: bytes, *, program: bool = False
    ) -> None:
        """Adds a player. Raises `Rejected` if the id or the hash is taken."""
        await self._creations.get(_New(player, name, token_hash, program))

    async def _create_all(self, new: list[_New]) -> dict[_New, None]:
        columns = map(list, zip(*new, strict=True))
        await self._database.execute(_CREATE, dict(zip(_New._fields, columns, strict=True)))
        return {}

    async def read(self, ids: Collection[str]) -> dict[str, PlayerRow]:
        """These players, by id. An erased or unknown one is left out."""
        rows = await self._database.execute(_BY_IDS, {"ids": list(ids)})
        return {
            player: PlayerRow(name, frozenset(hashes or ()), *rest)
            for player, name, hashes, *rest in rows
        }

    async def rename(self, player: str, name: str) -> bool:
        """Changes a name. False if the player does not exist, or may not choose a new one."""
        allowed = ~(players.c.name_locked | players.c.muted) | (players.c.name == name)
        change = update(players).where(players.c.id == player, allowed).values(name=name)
        return bool(await self._database.execute(change.returning(players.c.id)))

    async def mark_program(self, player: str) -> None:
        await self._database.execute(
            update(players).where(players.c.id == player).values(program=True)
        )

    async def clear_warning(self, player: str, warning: str) -> None:
        """Leaves a newer one, which the player has not read."""
        read = update(players).where(players.c.id == player, players.c.warning == warning)
        await self._database.execute(read.values(warning=""))

    async def changes(self) -> dict[str, str]:
        """The player of each recent change, by the change's id. A trigger records them."""
        return dict(await self._database.execute(_CHANGES))

    async def drop_changes(self, ids: Collection[str]) -> None:
        await self._database.execute(
            delete(changes).where(changes.c.id == _IDS), {"ids": list(ids)}
        )
