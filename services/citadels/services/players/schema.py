"""The tables of players."""

from datetime import timedelta

from sqlalchemy import BigInteger, Boolean, Column, DateTime, LargeBinary, Text, update

from citadels.services.runtime.schema import Never, OlderThan, declare, deleted_by, rows_by

MARKS = "program", "moderator", "muted", "banned", "name_locked"

players = declare(
    "players",
    Column("id", Text),
    Column("name", Text),
    Column("token_hash", LargeBinary),  # of the token that the player was made with
    Column("created_at", DateTime(timezone=True)),
    Column("username", Text),
    Column("username_key", Text),
    Column("password_hash", Text),
    *(Column(mark, Boolean) for mark in MARKS),
    erase=deleted_by("id"),
    export=rows_by("id", "id", "name", "username", "created_at", *MARKS),
    prune=Never("Only the player ends an account."),
)
devices = declare(
    "devices",
    Column("token_hash", LargeBinary),
    Column("player_id", Text),
    Column("signed_in_at", DateTime(timezone=True)),
    erase=deleted_by("player_id"),
    export=rows_by("player_id", "signed_in_at"),
    prune=Never("A player keeps only their newest."),
)
_BRIEF = Never("A row holds only an id, and nodes delete it after a minute.")
changes = declare(
    "player_changes",
    Column("id", Text),
    Column("player_id", Text),
    erase=_BRIEF,
    export=_BRIEF,
    prune=_BRIEF,
)
_HASHED = Never("It holds only keyed hashes, for an hour.")
guesses = declare(
    "password_guesses",
    Column("address", LargeBinary),
    Column("username", LargeBinary),
    Column("at", DateTime(timezone=True)),
    erase=_HASHED,
    export=_HASHED,
    prune=OlderThan("at", timedelta(hours=1)),
)
acts = declare(
    "moderation_acts",
    Column("id", BigInteger),
    Column("at", DateTime(timezone=True)),
    *(Column(one, Text) for one in ("author_id", "kind", "player_id", "game_id")),
    *(Column(one, Text) for one in ("detail", "reason")),
    # The details and reasons may hold the player's name or messages.
    erase=lambda t, player: update(t).where(t.c.player_id == player).values(detail="", reason=""),
    export=rows_by("player_id", "at", "kind", "game_id", "detail", "reason"),
    prune=Never("It is the record of what moderators have done."),
)
