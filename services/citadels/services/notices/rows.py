"""Who can be reached by a notice."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, exists, select

from citadels.services.notices.schema import emails, push_devices
from citadels.services.players.schema import players

MAILED = emails.c.confirmed & emails.c.wants_notices
_BANNED = players.alias()


def is_reachable(player: ColumnElement[Any]) -> ColumnElement[bool]:
    """A banned player is not, since they could open nothing that a notice leads to."""
    by_push = exists().where(push_devices.c.player_id == player)
    by_mail = exists().where(emails.c.player_id == player, MAILED)
    banned = exists().where(_BANNED.c.id == player, _BANNED.c.banned)
    return (by_push | by_mail) & ~banned


def reachable(among: Collection[str], connection: Connection) -> dict[str, bool]:
    """Those of these players who have a device or an address for notices."""
    found = select(players.c.id).where(players.c.id.in_(among), is_reachable(players.c.id))
    return dict.fromkeys(connection.scalars(found), True)
