"""Keeps tournaments going: makes their tables, takes the results, and begins the next round.

Each step follows from what is stored and is harmless to repeat, so any node may take it.
"""

import asyncio
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from sqlalchemy import Connection

from citadels.competition.standings import result_of
from citadels.competition.tournament import Round, Tournament
from citadels.competition.tournament_events import EntrantResult
from citadels.eventstore import Entry, EventStore, Projection
from citadels.services.games.charges import Charges
from citadels.services.games.creation import Creation, seeded
from citadels.services.games.milestones import GameMilestone
from citadels.services.games.registry import Command, Games
from citadels.services.runtime.locks import Locks
from citadels.services.tournaments import commands
from citadels.services.tournaments.registry import (
    ADVANCE,
    NamedTournament,
    Registry,
    seconds_to_wait,
)
from citadels.tables import forfeits, seating
from citadels.tables.change import Change
from citadels.tables.events import Author, Options
from citadels.tables.refusal import Refusal
from citadels.tables.result import Absence
from citadels.tables.table import Occupant, Outline

_TABLES_AT_ONCE = 16


class Director:
    def __init__(
        self,
        registry: Registry,
        games: Games,
        creation: Creation,
        charges: Charges,
        store: EventStore,
    ) -> None:
        self._registry = registry
        self._games = games
        self._creation = creation
        self._charges = charges
        self._store = store
        self._turns = Locks()

    def derive(self, tournament_id: str) -> commands.Derive:
        return partial(self._creation.derive_id, "tournament", tournament_id)

    async def run_job(self, tournament_id: str, payload: None) -> float | None:
        if await self._registry.find(tournament_id) is None:
            return None
        wait = seconds_to_wait((await self.advance(tournament_id)).tournament, self._games.now())
        if wait is None:
            await self._charges.release(tournament_id)
        return wait

    async def advance(self, tournament_id: str) -> NamedTournament:
        """Does all that the tournament is ready for."""
        change = partial(self._registry.change, tournament_id)
        async with self._turns[tournament_id]:
            found = await self._registry.get(tournament_id)
            while True:
                tournament, now = found.tournament, self._games.now()
                if tournament.asked > tournament.carried_out:
                    await self._carry_out(tournament_id, tournament)
                    note = partial(commands.note_carried_out, revision=tournament.revision)
                    found = await change(note)
                elif results := await self._results(tournament):
                    found = await change(partial(commands.score, results=results))
                elif (time := commands.next_step_at(tournament)) is not None and time <= now:
                    go_on = partial(commands.go_on, now=now, derive=self.derive(tournament_id))
                    found = await change(go_on, slow=True)
                else:
                    return found

    async def _carry_out(self, tournament_id: str, tournament: Tournament) -> None:
        """Makes the games agree with the events that have not been carried out."""
        done, tables = tournament.carried_out, tournament.unscored
        if tournament.paired_in > done:
            await self._make_tables(tournament_id, tournament)
        organiser = Author("organiser", tournament.rules.organiser)
        for game_id, table in tables.items():
            for player in table.players:
                if tournament.is_removed(player):
                    await self._run(game_id, partial(_remove, player=player, organiser=organiser))
                elif tournament.entrants[player].withdrawn_in > done:
                    await self._run(game_id, partial(seating.leave, player=player))
            # A rated game goes on, or an organiser could dodge a loss.
            if tournament.ended and not tournament.rules.rated:
                await self._run(game_id, partial(seating.abort, by=organiser))

    async def _make_tables(self, tournament_id: str, tournament: Tournament) -> None:
        rules, tables = tournament.rules, tournament.unscored
        made = await self._store.heads(tables)
        places = asyncio.Semaphore(_TABLES_AT_ONCE)

        async def lay(game_id: str) -> None:
            players = tables[game_id].players
            bots = [Occupant(bot=seating.STAND_IN)] * (rules.setup.seats - len(players))
            created = replace(
                seeded(),
                setup=replace(rules.setup, crown=1),
                options=Options(
                    private=rules.private, time_limit=rules.time_limit, bot_pace=rules.bot_pace
                ),
                rated=rules.rated,
                origin="tournament",
                tournament=tournament_id,
            )
            seat = partial(seating.start_with, seats=[*map(Occupant, players), *bots])
            async with places:
                await self._creation.store(game_id, self._creation.lay(created, seat))

        await asyncio.gather(*(lay(game_id) for game_id in tables if game_id not in made))

    async def _run(self, game_id: str, command: Command) -> None:
        try:
            await self._games.change(game_id, command)
        except Refusal as refusal:
            if refusal.reason not in ("GAME_ENDED", "GAME_NOT_FOUND", "GAME_UNREADABLE"):
                raise

    async def _results(self, tournament: Tournament) -> dict[str, tuple[EntrantResult, ...]]:
        """Those of the tables that have ended or gone. The feed keeps a pruned game's."""
        tables: Round = {} if tournament.ended else tournament.unscored
        if not tables:
            return {}
        gone = tables.keys() - (await self._store.heads(tables)).keys()
        if gone:
            await self._store.feed.publish()
        outlines: dict[str, Outline | None] = dict.fromkeys(gone)
        for entry in await self._store.feed.entries_of(tables, "ended"):
            outlines[entry.game_id] = GameMilestone.of(entry).outline
        seats = tournament.rules.setup.seats
        return {game_id: _results_at(seats, outline) for game_id, outline in outlines.items()}


def _remove(change: Change, player: str, organiser: Author) -> None:
    """An organiser's own rated game goes on once it is under way, or they could dodge a loss."""
    outline, state = change.table.outline, change.table.state
    if not (outline.rated and outline.seat_of(organiser.player) and state and state.round > 1):
        forfeits.resign(change, player, organiser)


def _results_at(seats: int, outline: Outline | None) -> tuple[EntrantResult, ...]:
    """Each seat's. There is no outline of a game that was deleted before its end."""
    if outline is None:
        return (result_of(seats, 0, 0),) * seats
    if outline.result is None:
        return tuple(result_of(seats, 0, 0, _cause(seat.absence)) for seat in outline.seats)
    placings = outline.result.seats
    return tuple(result_of(seats, one.place, one.score, _cause(one.forfeit)) for one in placings)


def _cause(absence: Absence | None) -> str:
    return absence.cause if absence else ""


def _prompt_tournaments(connection: Connection, entries: Sequence[Entry]) -> None:
    ends = (GameMilestone.of(entry).outline for entry in entries if entry.kind == "ended")
    for tournament_id in sorted({outline.tournament for outline in ends} - {""}):
        ADVANCE.enter(connection, tournament_id, None)


ENDED_TABLES = Projection("tournaments", _prompt_tournaments)
