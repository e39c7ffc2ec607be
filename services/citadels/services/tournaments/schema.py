"""The tables of tournaments."""

from sqlalchemy import BigInteger, Boolean, Column, Integer, Text
from sqlalchemy.dialects.postgresql import JSONB

from citadels.services.runtime.schema import Never, declare, rows_by

_ONLY_IDS = Never("It holds a player's id and no name.")
_LASTING = Never("Standings outlive their games.")

events = declare(
    "tournament_events",
    Column("tournament_id", Text),
    Column("revision", Integer),
    Column("at_ms", BigInteger),
    Column("payload", JSONB),
    erase=_ONLY_IDS,
    export=Never("It holds the other entrants' results."),
    prune=_LASTING,
)
tournaments = declare(
    "tournaments",
    *(Column(one, Text) for one in ("id", "name", "organiser", "state")),
    *(Column(one, BigInteger) for one in ("created_ms", "at_ms", "due_ms")),
    Column("private", Boolean),
    Column("revision", Integer),
    Column("summary", JSONB),
    erase=Never("`Tournaments.dismiss` empties an organiser's names, on a ban too."),
    export=rows_by("organiser", "id", "name", "created_ms", "state"),
    prune=_LASTING,
)
members = declare(
    "tournament_members",
    Column("player_id", Text),
    Column("tournament_id", Text),
    Column("active", Boolean),
    erase=_ONLY_IDS,
    export=rows_by("player_id", "tournament_id", "active"),
    prune=_LASTING,
)
