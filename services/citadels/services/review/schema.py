"""The table of reviews."""

from sqlalchemy import ARRAY, Column, DateTime, Integer, Text

from citadels.services.runtime.schema import Never, WithGame, declare

_OF_SEATS = Never("A review speaks of seats, and names no player.")
reviews = declare(
    "reviews",
    Column("game_id", Text),
    Column("version", Text),
    Column("moments", ARRAY(Text)),
    Column("failures", Integer),  # in a row, with no progress
    Column("failed_at", DateTime(timezone=True)),
    erase=_OF_SEATS,
    export=_OF_SEATS,
    prune=WithGame("game_id"),
)
