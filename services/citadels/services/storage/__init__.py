"""The ordinary tables: what a service keeps that is not an event, and is never exported."""

from citadels.services.storage.invites import InviteRows
from citadels.services.storage.key import server_key
from citadels.services.storage.players import PlayerRow, PlayerRows

__all__ = ["InviteRows", "PlayerRow", "PlayerRows", "server_key"]
