"""The lobby's tables."""

from datetime import timedelta

from sqlalchemy import BigInteger, Boolean, Column, Text

from citadels.services.runtime.schema import OlderThan, declare, deleted_by, rows_by

seeks = declare(
    "seeks",
    *(Column(one, Text) for one in ("player_id", "pool", "game_id", "request")),
    *(Column(one, Boolean) for one in ("allow_bots", "ignore_streams", "matched")),
    *(Column(one, BigInteger) for one in ("began_at", "seated_at", "seen_at")),
    erase=deleted_by("player_id"),
    export=rows_by("player_id", "game_id", "allow_bots", "seen_at"),
    prune=OlderThan("seen_at", timedelta(days=1)),
)
