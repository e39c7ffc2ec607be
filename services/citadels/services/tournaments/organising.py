"""What organisers and entrants do."""

from dataclasses import dataclass
from functools import partial

from citadels.competition.tournament_events import TournamentCreated
from citadels.eventstore import Database
from citadels.services.games.charges import Charges
from citadels.services.games.creation import Creation
from citadels.services.players.acts import Act, Acts
from citadels.services.players.blocks import Blocks
from citadels.services.players.caller import Caller
from citadels.services.players.names import checked_name
from citadels.services.runtime.background import uninterrupted
from citadels.services.runtime.limits import CREATIONS, KILOBYTES, Limits
from citadels.services.runtime.paging import (
    Page,
    page_of,
    page_size,
    read_time_token,
    time_token,
)
from citadels.services.runtime.parts import Now
from citadels.services.tournaments import commands
from citadels.services.tournaments.access import TournamentAccess
from citadels.services.tournaments.director import Director
from citadels.services.tournaments.registry import Command, NamedTournament, Registry
from citadels.services.tournaments.rows import (
    ListedTournament,
    TournamentRows,
    remove_name,
    replace_code,
)
from citadels.tables.refusal import Refusal

_NAME_LENGTH = 64


@dataclass(frozen=True)
class Tournaments:
    database: Database
    registry: Registry
    rows: TournamentRows
    access: TournamentAccess
    director: Director
    creation: Creation
    charges: Charges
    acts: Acts
    blocks: Blocks
    limits: Limits
    now: Now

    async def create(
        self, caller: Caller, request_id: str, name: str, rules: TournamentCreated
    ) -> NamedTournament:
        """The same `request_id` again returns the same tournament."""
        caller.refuse_muted()
        name = checked_name(name, _NAME_LENGTH)
        if not 1 <= rules.rounds <= commands.MAX_ROUNDS:
            raise Refusal("BAD_REQUEST", "bad_round_count", limit=commands.MAX_ROUNDS)
        tournament_id = self.creation.requested_id(caller.player, request_id, "tournament")
        if found := await self.registry.find(tournament_id):
            return found
        if rules.start_at is not None and not 0 < rules.start_at - self.now() <= commands.OPEN_FOR:
            raise Refusal("BAD_REQUEST", "bad_start_time")
        caller.spend(CREATIONS)
        caller.check(KILOBYTES)
        await self.charges.add_tournament(tournament_id, caller.party)
        return await self.registry.create(tournament_id, name, rules)

    async def join(self, tournament_id: str, player: str, code: str) -> NamedTournament:
        tournament = (await self.access.get(tournament_id, player, code)).tournament
        organiser = tournament.rules.organiser
        if not tournament.is_active(player) and await self.blocks.has_blocked(organiser, player):
            raise Refusal("BARRED", "tournament_closed_to_you")
        return await self._change(tournament_id, partial(commands.join, player=player))

    async def leave(self, tournament_id: str, player: str) -> NamedTournament:
        return await self._run(tournament_id, player, partial(commands.withdraw, player=player))

    async def remove(self, tournament_id: str, organiser: str, player: str) -> NamedTournament:
        command = partial(commands.remove, organiser=organiser, player=player)
        return await self._run(tournament_id, organiser, command)

    async def start(self, tournament_id: str, organiser: str) -> NamedTournament:
        derive = self.director.derive(tournament_id)
        command = partial(commands.start, organiser=organiser, derive=derive)
        return await self._run(tournament_id, organiser, command, slow=True)

    async def cancel(self, tournament_id: str, organiser: str) -> NamedTournament:
        command = partial(commands.cancel, organiser=organiser)
        return await self._run(tournament_id, organiser, command)

    async def change_code(self, tournament_id: str, organiser: str, old: str) -> NamedTournament:
        """Given an `old` code that has been replaced already, it changes nothing."""
        found = await self.access.get(tournament_id, organiser)
        commands.require_organiser(found.tournament, organiser)
        if old.strip().lower() in ("", found.code):
            await self.database.run(lambda c: replace_code(c, tournament_id, found.code))
        return await self.registry.get(tournament_id)

    async def unname(self, tournament_id: str, moderator: str, reason: str) -> None:
        found = await self.registry.get(tournament_id)
        organiser = found.tournament.rules.organiser
        act = Act(moderator, "unname_tournament", organiser, detail=found.name, reason=reason)
        await self.acts.do(act, lambda connection: remove_name(connection, tournament_id))

    async def dismiss(self, player: str) -> None:
        """Takes out a player who is erased or banned, with the names that they gave tournaments."""
        for tournament_id in await self.rows.unfinished_of(player):
            await self._change(tournament_id, partial(commands.dismiss, player=player))
        await self.rows.erase_names(player)

    async def page(self, player: str, state: str, size: int, token: str) -> Page[ListedTournament]:
        """A page of a player's tournaments, or of the public ones if `player` is empty."""
        size = page_size(size, self.limits.page_size)
        rows = await self.rows.listed(player, state, read_time_token(token), size + 1)
        return page_of(rows, size, lambda last: time_token(last.summary.created_at, last.id))

    async def _run(
        self, tournament_id: str, player: str, command: Command, slow: bool = False
    ) -> NamedTournament:
        await self.access.get(tournament_id, player)
        return await self._change(tournament_id, command, slow)

    async def _change(
        self, tournament_id: str, command: Command, slow: bool = False
    ) -> NamedTournament:
        """Returns once the games agree with the change. After a crash, the job sees to that."""
        found = await self.registry.change(tournament_id, command, slow=slow)
        if found.tournament.asked > found.tournament.carried_out:
            return await uninterrupted(self.director.advance(tournament_id))
        return found
