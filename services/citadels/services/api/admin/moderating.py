"""What all of a moderator's calls share."""

from dataclasses import dataclass

from citadels.services.players.caller import Caller
from citadels.services.players.directory import Directory
from citadels.services.players.moderation import Moderation
from citadels.services.presenting.players import whole_player
from citadels.v1.lobby_pb2 import Player


@dataclass(frozen=True)
class Moderating:
    moderation: Moderation
    directory: Directory

    async def _moderator(self, caller: Caller) -> str:
        """Asks the database, so that the operator's word holds at once."""
        caller.identity = await self.directory.get_afresh(caller.require_player())
        return caller.require_moderator()

    async def _filter(self, typed: str) -> str:
        return await self.moderation.find(typed, even_former=True) if typed else ""

    async def _player(self, player: str) -> Player:
        return whole_player(await self.directory.get_afresh(player))
