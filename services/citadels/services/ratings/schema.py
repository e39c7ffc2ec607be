"""The tables of ratings. An id is a player's, or "bot:" and a bot's."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, Text
from sqlalchemy.dialects.postgresql import JSONB

from citadels.services.runtime.schema import Never, declare, rows_by

_NAMELESS = Never("An erased player's rows stay, as a rebuild would write them, with no name.")
_LASTING = Never("Ratings outlive their games.")

ratings = declare(
    "ratings",
    Column("id", Text),
    Column("rating", Double),
    Column("deviation", Double),
    Column("provisional", Boolean),
    Column("games", Integer),
    Column("wins", Integer),
    Column("characters", JSONB),
    erase=_NAMELESS,
    export=rows_by("id", "rating", "deviation", "games", "wins", "characters"),
    prune=_LASTING,
)
history = declare(
    "rating_history",
    Column("id", Text),
    Column("number", Integer),
    Column("rating", Double),
    Column("deviation", Double),
    Column("game_id", Text),
    Column("at_ms", BigInteger),
    erase=_NAMELESS,
    export=rows_by("id", "number", "rating", "deviation", "game_id", "at_ms"),
    prune=_LASTING,
)
