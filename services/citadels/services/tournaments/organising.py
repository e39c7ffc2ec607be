"""What organisers and entrants do."""

from functools import partial

from citadels.competition.tournament_events import Created
from citadels.services.games.charges import Charges
from citadels.services.games.creation import Creation
from citadels.services.players.caller import Caller
from citadels.services.players.names import checked_name
from citadels.services.runtime.background import uninterrupted
from citadels.services.runtime.limits import CREATIONS, KILOBYTES
from citadels.services.runtime.paging import (
    Page,
    page_of,
    page_size,
    read_time_token,
    time_token,
)
from citadels.services.tournaments import commands
from citadels.services.tournaments.access import TournamentAccess
from citadels.services.tournaments.director import Director
from citadels.services.tournaments.registry import Command, NamedTournament, Registry
from citadels.services.tournaments.rows import Listed, TournamentRows
from citadels.tables.refusal import Refusal

_NAME_LENGTH = 64


class Tournaments:
    def __init__(
        self,
        registry: Registry,
        rows: TournamentRows,
        access: TournamentAccess,
        director: Director,
        creation: Creation,
        charges: Charges,
        largest_page: int,
    ) -> None:
        self._registry = registry
        self._rows = rows
        self._access = access
        self._director = director
        self._creation = creation
        self._charges = charges
        self._largest_page = largest_page

    async def create(
        self, caller: Caller, request_id: str, name: str, rules: Created
    ) -> NamedTournament:
        """The same `request_id` again returns the same tournament."""
        name = checked_name(name, _NAME_LENGTH)
        if not 1 <= rules.rounds <= commands.MAX_ROUNDS:
            raise Refusal("BAD_REQUEST", "bad_round_count", limit=commands.MAX_ROUNDS)
        tournament_id = self._creation.requested_id(caller.player, request_id, "tournament")
        if found := await self._registry.find(tournament_id):
            return found
        caller.spend(CREATIONS)
        caller.check(KILOBYTES)
        await self._charges.add_tournament(tournament_id, caller.party)
        return await self._registry.create(tournament_id, name, rules)

    async def join(self, tournament_id: str, player: str, code: str) -> NamedTournament:
        return await self._run(tournament_id, player, partial(commands.join, player=player), code)

    async def leave(self, tournament_id: str, player: str) -> NamedTournament:
        return await self._run(tournament_id, player, partial(commands.withdraw, player=player))

    async def remove(self, tournament_id: str, organiser: str, player: str) -> NamedTournament:
        command = partial(commands.remove, organiser=organiser, player=player)
        return await self._run(tournament_id, organiser, command)

    async def start(self, tournament_id: str, organiser: str) -> NamedTournament:
        derive = self._director.derive(tournament_id)
        command = partial(commands.start, organiser=organiser, derive=derive)
        return await self._run(tournament_id, organiser, command, slow=True)

    async def cancel(self, tournament_id: str, organiser: str) -> NamedTournament:
        command = partial(commands.cancel, organiser=organiser)
        return await self._run(tournament_id, organiser, command)

    async def dismiss(self, player: str) -> None:
        """Takes out a player who is erased or banned, with the names that it gave tournaments."""
        for tournament_id in await self._rows.unfinished_of(player):
            await self._change(tournament_id, partial(commands.dismiss, player=player))
        await self._rows.erase_names(player)

    async def page(self, player: str, state: str, size: int, token: str) -> Page[Listed]:
        """A page of a player's tournaments, or of the public ones if `player` is empty."""
        size = page_size(size, self._largest_page)
        rows = await self._rows.listed(player, state, read_time_token(token), size + 1)
        return page_of(rows, size, lambda last: time_token(last.summary.created_at, last.id))

    async def _run(
        self, tournament_id: str, player: str, command: Command, code: str = "", slow: bool = False
    ) -> NamedTournament:
        await self._access.get(tournament_id, player, code)
        return await self._change(tournament_id, command, slow)

    async def _change(
        self, tournament_id: str, command: Command, slow: bool = False
    ) -> NamedTournament:
        """Returns once the games agree with the change. After a crash, the sweep sees to that."""
        found = await self._registry.change(tournament_id, command, slow=slow)
        if found.tournament.asked > found.tournament.carried_out:
            return await uninterrupted(self._director.advance(tournament_id))
        return found
