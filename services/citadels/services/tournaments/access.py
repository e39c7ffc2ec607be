"""Who may see a private tournament and its tables."""

import hmac

from citadels.services.tournaments.registry import NamedTournament, Registry, tournament_not_found
from citadels.services.tournaments.rows import TournamentRows
from citadels.tables.refusal import Refusal


class TournamentAccess:
    def __init__(self, registry: Registry, rows: TournamentRows) -> None:
        self._registry = registry
        self._rows = rows

    async def get(self, tournament_id: str, player: str, code: str = "") -> NamedTournament:
        """The tournament, if the caller may see it."""
        found = await self._registry.get(tournament_id)
        if _may_see(found, player, code):
            return found
        if found.tournament.is_removed(player):
            raise Refusal("TOURNAMENT_NOT_FOUND", "removed_from_tournament")
        raise tournament_not_found()

    async def admits(self, tournament_id: str, player: str, code: str) -> bool:
        found = await self._registry.find(tournament_id)
        return found is not None and _may_see(found, player, code)

    async def has_entrant(self, tournament_id: str, player: str) -> bool:
        found = await self._registry.find(tournament_id)
        entrant = found.tournament.entrants.get(player) if found else None
        return entrant is not None and not entrant.removed

    async def has_rival(self, player: str, rival: str) -> bool:
        for tournament_id in await self._rows.unfinished_of(rival):
            tournament = (await self._registry.get(tournament_id)).tournament
            plays = tournament.summary.state == "running" and tournament.is_active(rival)
            if plays and await self.has_entrant(tournament_id, player):
                return True
        return False


def _may_see(found: NamedTournament, player: str, code: str) -> bool:
    rules = found.tournament.rules
    if not rules.private or player == rules.organiser:
        return True
    if entrant := found.tournament.entrants.get(player):
        return not entrant.removed
    return hmac.compare_digest(code.strip().lower().encode(), found.code.encode())
