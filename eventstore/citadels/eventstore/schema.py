"""The tables as queries see them. The migrations make them, with their keys and indexes."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Integer,
    LargeBinary,
    Text,
    cast,
    column,
    func,
    table,
)

events = table(
    "events",
    column("game_id", Text),
    column("revision", Integer),
    column("at"),
    column("format", Integer),
    column("payload"),
)
games = table(
    "games",
    column("game_id", Text),
    column("revision", Integer),
    column("due_ms", BigInteger),
    column("enter_ms", BigInteger),
)
listings = table(
    "listings",
    column("game_id", Text),
    column("label", Text),
    column("sort_key", BigInteger),
    column("summary"),
)
feed = table(
    "feed",
    column("position", BigInteger),
    column("game_id", Text),
    column("kind", Text),
    column("at_ms", BigInteger),
    column("payload"),
)
feed_head = table("feed_head", column("position", BigInteger))
checkpoints = table("checkpoints", column("name", Text), column("position", BigInteger))


def milliseconds(time: ColumnElement[Any]) -> ColumnElement[int]:
    """A timestamp in milliseconds since 1970."""
    return cast(func.date_part("epoch", time) * 1000, BigInteger)


def json_bytes(document: ColumnElement[Any]) -> ColumnElement[bytes]:
    """A JSON column, left for the caller to decode."""
    return func.convert_to(cast(document, Text), "UTF8", type_=LargeBinary)
