"""The tables of notices."""

from datetime import timedelta

from sqlalchemy import BigInteger, Boolean, Column, DateTime, LargeBinary, Text
from sqlalchemy.dialects.postgresql import JSONB

from citadels.services.runtime.schema import Never, OlderThan, declare, deleted_by, rows_by

_OWN = deleted_by("player_id")
_CHOSEN = Never("Only the player changes it.")

notices = declare(
    "notices",
    Column("player_id", Text),
    Column("key", Text),
    Column("notice", JSONB),
    Column("at", DateTime(timezone=True)),
    Column("to_mail", Boolean),
    erase=_OWN,
    export=rows_by("player_id", "at", "notice"),
    prune=OlderThan("at", timedelta(days=30)),
)
unwanted = declare(
    "unwanted_notices",
    Column("player_id", Text),
    Column("kind", Text),
    erase=_OWN,
    export=rows_by("player_id", "kind"),
    prune=_CHOSEN,
)
push_devices = declare(
    "push_devices",
    Column("id", Text),
    Column("player_id", Text),
    Column("token_hash", LargeBinary),  # the row ends with this token
    Column("endpoint", Text),
    Column("p256dh", LargeBinary),
    Column("auth", LargeBinary),
    Column("language", Text),
    Column("label", Text),
    Column("at", DateTime(timezone=True)),
    Column("resting_until_ms", BigInteger),  # its push service asked for a pause
    erase=_OWN,
    export=rows_by("player_id", "label", "language", "at"),
    prune=Never("A player keeps only their newest."),
)
emails = declare(
    "emails",
    Column("player_id", Text),
    Column("address", Text),
    Column("language", Text),
    Column("confirmed", Boolean),
    Column("wants_notices", Boolean),
    Column("mailed_ms", BigInteger),  # when notices were last sent there
    erase=_OWN,
    export=rows_by("player_id", "address", "language", "confirmed", "wants_notices"),
    prune=_CHOSEN,
)
_HASHED = Never("It holds only keyed hashes, for a day.")
letters = declare(
    "letters",
    Column("inbox", Text),
    Column("at", DateTime(timezone=True)),
    erase=_HASHED,
    export=_HASHED,
    prune=OlderThan("at", timedelta(days=1)),
)
looks = declare(
    "looks",
    Column("player_id", Text),
    Column("game_id", Text),
    Column("node", Text),
    Column("until_ms", BigInteger),
    erase=_OWN,
    export=rows_by("player_id", "game_id", "until_ms"),
    prune=OlderThan("until_ms", timedelta(hours=1)),
)
