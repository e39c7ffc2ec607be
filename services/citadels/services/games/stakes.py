"""Keeps moderators from using their powers where they have a rating or points at stake."""

from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.games.access import TournamentGate
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline


class Stakes:
    def __init__(self, store: EventStore, tournaments: TournamentGate) -> None:
        self._store = store
        self._tournaments = tournaments

    async def allow_abort(self, moderator: str, game: Outline) -> None:
        """An abort would spare them a loss, or cost a rival in the standings a win."""
        if _counts(game) and game.seat_of(moderator):
            raise Refusal("RATED_GAME", "rated_not_aborted")
        if _counts(game) and await self._tournaments.has_entrant(game.tournament, moderator):
            raise Refusal("RATED_GAME", "own_tournament_not_aborted")

    async def allow_ban(self, moderator: str, player: str) -> None:
        """A ban would take a rival out of the moderator's own tournament or game."""
        if await self._tournaments.has_rival(moderator, player):
            raise Refusal("RATED_GAME", "entrant_not_banned")
        for row in await lists.whole(self._store, lists.of_player(moderator, "running")):
            game = lists.outline_from(row.summary)
            contesting = {seat.player for seat in game.seats if not seat.resigned}
            if _counts(game) and player in contesting - {moderator} and moderator in contesting:
                raise Refusal("RATED_GAME", "rival_not_banned")


def _counts(game: Outline) -> bool:
    return game.state == "running" and (game.rated or bool(game.tournament))
