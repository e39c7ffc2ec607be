"""Who may see a private tournament and its tables, and who may sit at them."""

import hmac
from collections.abc import Callable

from citadels.services.tournaments.commands import require_not_removed
from citadels.services.tournaments.registry import NamedTournament, Registry, tournament_not_found


class TournamentAccess:
    """A code is an id that nobody can work out, so it needs no row and no limit on guesses."""

    def __init__(self, registry: Registry, derive: Callable[..., str]) -> None:
        self._registry = registry
        self._derive = derive

    def invite_code(self, found: NamedTournament) -> str:
        return self._derive("tournament code", found.id) if found.tournament.rules.private else ""

    async def get(self, tournament_id: str, player: str, code: str = "") -> NamedTournament:
        """The tournament, if the caller may see it."""
        found = await self._registry.get(tournament_id)
        if not self._may_see(found, player, code):
            raise tournament_not_found()
        return found

    async def admits(self, tournament_id: str, player: str, code: str) -> bool:
        found = await self._registry.find(tournament_id)
        return found is not None and self._may_see(found, player, code)

    async def require_not_removed(self, tournament_id: str, player: str) -> None:
        if found := await self._registry.find(tournament_id):
            require_not_removed(found.tournament, player)

    def _may_see(self, found: NamedTournament, player: str, code: str) -> bool:
        rules = found.tournament.rules
        if not rules.private or player == rules.organiser:
            return True
        if entrant := found.tournament.entrants.get(player):
            return not entrant.removed
        return hmac.compare_digest(code.strip().lower().encode(), self.invite_code(found).encode())
