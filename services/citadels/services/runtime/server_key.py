"""The secret that all nodes share."""

import secrets
from typing import NewType

from sqlalchemy import Boolean, Column, LargeBinary, Table, select
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Database, metadata
from citadels.services.runtime.schema import impersonal

ServerKey = NewType("ServerKey", bytes)

_key = impersonal(
    Table("server_key", metadata, Column("only_row", Boolean), Column("secret", LargeBinary)),
    "It is the site's own.",
)


async def server_key(database: Database) -> ServerKey:
    """32 random bytes, chosen by the first node to ask and the same ever after."""
    await database.execute(
        insert(_key).values(secret=secrets.token_bytes(32)).on_conflict_do_nothing()
    )
    [(secret,)] = await database.execute(select(_key.c.secret))
    return ServerKey(bytes(secret))
