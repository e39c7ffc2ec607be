"""The tables as queries see them. The migrations make them, with their keys and indexes."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    DateTime,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    cast,
    func,
)
from sqlalchemy.dialects.postgresql import JSON, JSONB

metadata = MetaData()  # the store's user adds its own tables

events = Table(
    "events",
    metadata,
    Column("game_id", Text),
    Column("revision", Integer),
    Column("at", DateTime(timezone=True)),
    Column("format", Integer),
    Column("payload", JSON),
)
games = Table(
    "games",
    metadata,
    Column("game_id", Text),
    Column("revision", Integer),
    Column("due_ms", BigInteger),
)
listings = Table(
    "listings",
    metadata,
    Column("game_id", Text),
    Column("label", Text),
    Column("sort_key", BigInteger),
)
summaries = Table("summaries", metadata, Column("game_id", Text), Column("summary", JSONB))


def _milestones(name: str, *order: Column[int]) -> Table:
    key = Column("game_id", Text), Column("kind", Text), Column("at_ms", BigInteger)
    return Table(name, metadata, *order, *key, Column("payload", JSONB))


outbox = _milestones("outbox", Column("revision", Integer), Column("place", Integer))
feed = _milestones("feed", Column("position", BigInteger))
feed_head = Table(
    "feed_head", metadata, Column("only_row", Boolean), Column("position", BigInteger)
)
checkpoints = Table("checkpoints", metadata, Column("name", Text), Column("position", BigInteger))
heartbeat = Table(
    "heartbeat",
    metadata,
    Column("only_row", Boolean),
    Column("at_ms", BigInteger),
    Column("outages", JSONB),
)
node_beats = Table(
    "node_beats",
    metadata,
    Column("node", Text),
    Column("beats", BigInteger),
    Column("at", DateTime(timezone=True)),
)


def milliseconds(time: ColumnElement[Any]) -> ColumnElement[int]:
    """A timestamp in milliseconds since 1970."""
    return cast(func.date_part("epoch", time) * 1000, BigInteger)


def json_bytes(document: ColumnElement[Any]) -> ColumnElement[bytes]:
    """A JSON column, left for the caller to decode."""
    return func.convert_to(cast(document, Text), "UTF8", type_=LargeBinary)
