"""The table of reviews."""

from sqlalchemy import ARRAY, BigInteger, Column, Integer, Text

from citadels.services.runtime.schema import Never, WithGame, declare

_OF_SEATS = Never("A review speaks of seats, and names no player.")
reviews = declare(
    "reviews",
    Column("game_id", Text),
    Column("version", Text),
    Column("moments", ARRAY(Text)),
    Column("holder", Text),
    Column("held_until_ms", BigInteger),
    Column("attempts", Integer),
    erase=_OF_SEATS,
    export=_OF_SEATS,
    prune=WithGame("game_id"),
)
