"""A player's resignation, and the claim of a win."""

from citadels.services.games.access import require_visible
from citadels.services.games.registry import Games
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.tables import forfeits
from citadels.tables.change import Change
from citadels.tables.table import Outline


class Forfeits:
    def __init__(self, games: Games, heartbeat: DatabaseHeartbeat) -> None:
        self._games = games
        self._heartbeat = heartbeat

    async def resign(self, game_id: str, player: str) -> Outline:
        def resign(change: Change) -> None:
            require_visible(change.table, player)
            forfeits.resign(change, player)

        return (await self._games.change(game_id, resign)).table.outline

    async def claim_win(self, game_id: str, player: str) -> Outline:
        def claim(change: Change) -> None:
            require_visible(change.table, player)
            forfeits.claim_win(change, player, self._heartbeat.outages)

        await self._heartbeat.beat()  # to learn of an outage that kept a rival from coming back
        return (await self._games.change(game_id, claim)).table.outline
