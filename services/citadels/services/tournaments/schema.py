"""The tables of tournaments. Their events are in the event store."""

from sqlalchemy import BigInteger, Boolean, Column, Integer, Text
from sqlalchemy.dialects.postgresql import JSONB

from citadels.eventstore import StreamKind
from citadels.services.runtime.schema import Never, declare, rows_by

TOURNAMENT = StreamKind("tournament")

_AS_A_WHOLE = Never("`OldTournaments` deletes a whole tournament.")

# The name and the invite code are in no event, since they can be taken away. The rest is derived.
tournaments = declare(
    "tournaments",
    *(Column(one, Text) for one in ("id", "name", "code", "organiser", "state")),
    *(Column(one, BigInteger) for one in ("created_ms", "at_ms")),
    Column("private", Boolean),
    Column("revision", Integer),
    Column("summary", JSONB),
    erase=Never("`Tournaments.dismiss` empties an organiser's names, on a ban too."),
    export=rows_by("organiser", "id", "name", "created_ms", "state"),
    prune=_AS_A_WHOLE,
)
# The organiser, and everyone who has entered and was not removed.
members = declare(
    "tournament_members",
    Column("player_id", Text),
    Column("tournament_id", Text),
    Column("active", Boolean),
    erase=Never("It holds a player's id and no name."),
    export=rows_by("player_id", "tournament_id", "active"),
    prune=_AS_A_WHOLE,
)
