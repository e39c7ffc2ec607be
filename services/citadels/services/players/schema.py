"""The tables of players as queries see them. The migrations make them."""

from sqlalchemy import BigInteger, Boolean, LargeBinary, Text, column, table

MARKS = "program", "moderator", "muted", "banned", "name_locked"

players = table(
    "players",
    column("id", Text),
    column("name", Text),
    column("token_hash", LargeBinary),  # of the token that it was made with
    column("username", Text),
    column("username_key", Text),
    column("password_hash", Text),
    *(column(mark, Boolean) for mark in MARKS),
)
devices = table(
    "devices", column("token_hash", LargeBinary), column("player_id", Text), column("signed_in_at")
)
changes = table("player_changes", column("id", Text), column("player_id", Text))
guesses = table(
    "password_guesses",
    column("address", LargeBinary),
    column("username", LargeBinary),
    column("at"),
)
acts = table(
    "moderation_acts",
    column("id", BigInteger),
    column("at"),
    *(column(one, Text) for one in ("author_id", "kind", "player_id", "game_id")),
    *(column(one, Text) for one in ("detail", "reason")),
)
departures = table("departures", column("player_id", Text), column("at"))
