"""The tables of chat."""

from sqlalchemy import BigInteger, Boolean, Column, DateTime, Text

from citadels.services.runtime.schema import Never, WithGame, declare, deleted_by, rows_by

messages = declare(
    "chat_messages",
    Column("id", Text),
    Column("game_id", Text),
    Column("spectators", Boolean),
    Column("player_id", Text),
    Column("text", Text),
    Column("at_ms", BigInteger),
    Column("position", BigInteger),
    erase=deleted_by("player_id"),
    export=rows_by("player_id", "game_id", "at_ms", "text"),
    prune=WithGame("game_id"),
)
mutes = declare(
    "chat_mutes",
    Column("player_id", Text),
    Column("muted_id", Text),
    Column("at", DateTime(timezone=True)),
    erase=deleted_by("player_id", "muted_id"),
    export=rows_by("player_id", "muted_id", "at"),
    prune=Never("A player keeps only their newest."),
)
