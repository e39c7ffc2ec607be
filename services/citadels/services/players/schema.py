"""The tables of players."""

from datetime import timedelta
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Integer,
    LargeBinary,
    Select,
    Table,
    Text,
    Update,
    Uuid,
    case,
    exists,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import ARRAY

from citadels.services.runtime.schema import Never, OlderThan, declare, deleted_by, rows_by

MARKS = "program", "moderator", "muted", "banned", "name_locked"
STANDING = *MARKS, "muted_until", "banned_until", "warning"

players = declare(
    "players",
    Column("id", Text),
    Column("name", Text),
    Column("created_at", DateTime(timezone=True)),
    Column("username", Text),
    Column("username_key", Text),
    Column("username_looks", ARRAY(Text)),
    Column("password_hash", Text),
    *(Column(mark, Boolean) for mark in MARKS),
    Column("muted_until", DateTime(timezone=True)),
    Column("banned_until", DateTime(timezone=True)),
    Column("warning", Text),
    erase=deleted_by("id"),
    export=rows_by("id", "id", "name", "username", "created_at", *STANDING),
    prune=Never("Only the player ends an account. `prune_guests` erases guests who never played."),
)
devices = declare(
    "devices",
    Column("token_hash", LargeBinary),
    Column("player_id", Text),
    Column("family", Uuid),
    Column("signed_in_at", DateTime(timezone=True)),
    erase=deleted_by("player_id"),
    export=rows_by("player_id", "signed_in_at"),
    prune=Never("A player keeps only their newest."),
)
old_passwords = declare(  # to tell a retry of `ChangePassword` from two passwords swapped
    "old_passwords",
    Column("player_id", Text),
    Column("password_hash", Text),
    Column("at", DateTime(timezone=True)),
    erase=deleted_by("player_id"),
    export=rows_by("player_id", "at"),
    prune=OlderThan("at", timedelta(minutes=10)),
)
_FORMER = Never("Erasing a muted or banned player adds the row, and a job deletes it later.")
former_players = declare(
    "former_players",
    Column("id", Text),
    Column("username_key", Text),
    Column("username_looks", ARRAY(Text)),
    erase=_FORMER,
    export=_FORMER,
    prune=_FORMER,
)
blocks = declare(
    "blocks",
    Column("player_id", Text),
    Column("blocked_id", Text),
    Column("at", DateTime(timezone=True)),
    erase=deleted_by("player_id", "blocked_id"),
    export=rows_by("player_id", "blocked_id", "at"),
    prune=Never("A block lasts until its player lifts it."),
)
_OF_THE_SITE = Never("An invitation names no player.")
site_invitations = declare(
    "site_invitations",
    Column("code", Text),
    Column("note", Text),
    Column("uses", Integer),
    Column("used", Integer),
    Column("expires_at", DateTime(timezone=True)),
    erase=_OF_THE_SITE,
    export=_OF_THE_SITE,
    prune=OlderThan("expires_at", timedelta(days=1)),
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


def erase_acts(table: Table, player: str) -> Update:
    """Details and reasons may quote the player. A former player's reasons stay for a while."""
    reason = case((exists().where(former_players.c.id == player), table.c.reason), else_="")
    return update(table).where(table.c.player_id == player).values(detail="", reason=reason)


def _export_acts(table: Table, player: str) -> Select[Any]:
    """Without what could tell who reported the player: reports' fates, and moderators' notes."""
    warning = case((table.c.kind == "warn", table.c.reason), else_="").label("warning")
    own = select(*table.c["at", "kind", "game_id", "detail"], warning).filter_by(player_id=player)
    return own.where(table.c.kind.not_in(["uphold_report", "dismiss_report", "look"]))


acts = declare(
    "moderation_acts",
    Column("id", BigInteger),
    Column("at", DateTime(timezone=True)),
    *(Column(one, Text) for one in ("author_id", "kind", "player_id", "game_id")),
    *(Column(one, Text) for one in ("detail", "reason")),
    erase=erase_acts,
    export=_export_acts,
    prune=Never("It is the record of what moderators have done."),
)
