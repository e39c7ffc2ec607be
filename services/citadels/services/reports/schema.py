"""The table of reports."""

from datetime import timedelta

from sqlalchemy import ARRAY, BigInteger, Column, DateTime, Text, func, select, update
from sqlalchemy.dialects.postgresql import JSONB

from citadels.services.runtime.schema import OlderThan, declare, rows_by

KEPT = timedelta(days=180)

reports = declare(
    "reports",
    Column("id", BigInteger),
    Column("at", DateTime(timezone=True)),
    Column("key", Text),  # the same for a report that says nothing new
    Column("state", Text),
    *(Column(one, Text) for one in ("player_id", "player_name", "reporter_id", "text")),
    *(Column(one, Text) for one in ("pattern", "other_id", "message_id")),
    Column("game_ids", ARRAY(Text)),
    Column("messages", JSONB),
    # The reported player's name and messages stay, or erasing oneself would destroy the evidence.
    erase=lambda t, player: update(t).filter_by(reporter_id=player).values(reporter_id="", text=""),
    # Reports about the player would tell who filed them.
    export=rows_by("reporter_id", "at", "state", "player_name", "game_ids", "text"),
    prune=OlderThan("at", KEPT),
    spares=lambda t: select(func.unnest(t.c.game_ids)).where(t.c.state == "open"),
)
