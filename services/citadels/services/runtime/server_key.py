"""The secret that all nodes share."""

import secrets
from typing import NewType

from sqlalchemy import LargeBinary, column, select, table
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Database

ServerKey = NewType("ServerKey", bytes)

_key = table("server_key", column("secret", LargeBinary))


async def server_key(database: Database) -> ServerKey:
    """32 random bytes, chosen by the first node to ask and the same ever after."""
    await database.execute(
        insert(_key).values(secret=secrets.token_bytes(32)).on_conflict_do_nothing()
    )
    [(secret,)] = await database.execute(select(_key.c.secret))
    return ServerKey(bytes(secret))
