"""The rows of devices. Each has the hash of one token.

A device that came by another's token is of its family, and replacing a token ends its whole family.
"""

from collections.abc import Collection
from uuid import UUID, uuid4

from sqlalchemy import (
    ARRAY,
    Connection,
    LargeBinary,
    any_,
    bindparam,
    delete,
    insert,
    select,
    update,
)

from citadels.eventstore import Database, Frequent
from citadels.services.players.schema import devices, players

MOST_DEVICES = 50

_OWNERS = Frequent(
    select(devices.c.token_hash, devices.c.player_id).where(
        devices.c.token_hash == any_(bindparam("hashes", type_=ARRAY(LargeBinary)))
    )
)


class Devices:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def owners(self, token_hashes: Collection[bytes]) -> dict[bytes, str]:
        """The player that each of these tokens belongs to. One that does not work is left out."""
        return dict(await self._database.execute(_OWNERS, {"hashes": list(token_hashes)}))

    async def add_beside(self, player: str, known: bytes, new: bytes) -> None:
        """Adds a device to the family of a known token. It adds none if that has ended."""

        def add(connection: Connection) -> None:
            if family := _lock_family(connection, player, known):
                add_device(connection, player, new, family)

        await self._database.transact(add)

    async def replace(self, player: str, old: bytes, new: bytes) -> None:
        """Ends a token's family in favour of a new token. It does nothing if that has ended."""

        def replace(connection: Connection) -> None:
            if family := _lock_family(connection, player, old):
                own = devices.c.token_hash == old
                relatives = devices.c.player_id == player, devices.c.family == family, ~own
                connection.execute(delete(devices).where(*relatives))
                connection.execute(update(devices).where(own).values(token_hash=new))

        await self._database.transact(replace)

    async def remove(self, token_hash: bytes) -> None:
        await self._database.execute(delete(devices).where(devices.c.token_hash == token_hash))


def add_device(
    connection: Connection, player: str, token_hash: bytes, family: UUID | None = None
) -> None:
    """Adds a device, and signs out the oldest if there are too many."""
    own = select(devices.c.token_hash).where(devices.c.player_id == player)
    too_old = own.order_by(devices.c.signed_in_at.desc()).offset(MOST_DEVICES - 1).correlate(None)
    connection.execute(delete(devices).where(devices.c.token_hash.in_(too_old)))
    row = {"token_hash": token_hash, "player_id": player, "family": family or uuid4()}
    connection.execute(insert(devices).values(row))


def _lock_family(connection: Connection, player: str, token_hash: bytes) -> UUID | None:
    """Locks the player first, so that no new device outlives the token that it came by."""
    connection.execute(select(players.c.id).where(players.c.id == player).with_for_update())
    family: UUID | None = connection.scalar(
        select(devices.c.family).where(devices.c.token_hash == token_hash)
    )
    return family
