"""The tables of ratings and profiles. An id is a player's, or "bot:" and a bot's.

All but `voids` are projections of the feed.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, Table, Text, func, literal
from sqlalchemy import column as bare_column
from sqlalchemy.dialects.postgresql import JSONB, Insert, insert

from citadels.services.runtime.schema import Never, declare, rows_by

_NAMELESS = Never("An erased player's rows stay, as a rebuild would write them, with no name.")
_LASTING = Never("Ratings and profiles outlive their games.")

ratings = declare(
    "ratings",
    Column("id", Text),
    Column("record", JSONB),
    Column("cautious", Double),  # null for a bot, and while the rating is provisional
    Column("played_ms", BigInteger),
    erase=_NAMELESS,
    export=rows_by("id", "record"),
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
changes = declare(
    "rating_changes",
    Column("game_id", Text),
    Column("seats", JSONB),  # each one's rating before, and its change. Empty for a void game
    erase=Never("It holds no player."),
    export=Never("`rating_history` has the player's part."),
    prune=_LASTING,
)
voids = declare(
    "voids",
    Column("kind", Text),  # "game" or "player"
    Column("id", Text),
    Column("at_ms", BigInteger),  # a player's void covers the games that were created by then
    erase=Never("Erasing a cheat must not bring their games back."),
    export=rows_by("id", "at_ms"),
    prune=_LASTING,
)
tallies = declare(
    "tallies",
    Column("id", Text),
    Column("witness", Text),  # empty for public games, or a player who sat in these private ones
    *(Column(one, Integer) for one in ("seats", "games", "wins")),
    erase=_NAMELESS,
    export=rows_by("id", "witness", "seats", "games", "wins"),
    prune=_LASTING,
)
rivalries = declare(
    "rivalries",
    *(Column(one, Text) for one in ("id", "opponent")),
    Column("private", Boolean),
    *(Column(one, Integer) for one in ("games", "ahead", "behind")),
    Column("last_game_id", Text),
    Column("last_ms", BigInteger),
    erase=_NAMELESS,
    export=rows_by("id", "opponent", "private", "games", "ahead", "behind"),
    prune=_LASTING,
)


def insert_all(table: Table, rows: Sequence[dict[str, Any]]) -> Insert:
    """An insert of any number of whole rows, as one statement with one parameter."""
    columns = [bare_column(one.name, one.type) for one in table.c]
    source = func.jsonb_to_recordset(literal(rows, JSONB)).table_valued(*columns)
    return insert(table).from_select(
        table.c.keys(), source.render_derived(with_types=True).select()
    )
