"""Sharding by game on Citus."""

from sqlalchemy import Connection, text

from citadels.eventstore.errors import Rejected


def distribute(connection: Connection) -> None:
    """Spreads the games' tables over the workers, within the caller's transaction."""
    if not connection.scalar(text("SELECT true FROM pg_extension WHERE extname = 'citus'")):
        raise Rejected("This database has no Citus: run CREATE EXTENSION citus and add workers.")
