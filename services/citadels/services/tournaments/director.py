"""Keeps tournaments going: makes their tables, takes the results, and begins the next round.

Each step follows from what is stored and is harmless to repeat, so any node may take it.
"""

import asyncio
from collections.abc import Sequence
from functools import partial
from weakref import WeakValueDictionary

from msgspec.structs import replace

from citadels.competition.standings import result_of
from citadels.competition.tournament import PairedTable, Round, Tournament
from citadels.competition.tournament_events import Result
from citadels.eventstore import Entry, EventStore, Projection, Unavailable
from citadels.services.games.creation import Creation, seeded
from citadels.services.games.milestones import Milestone
from citadels.services.games.registry import Command, Games
from citadels.services.runtime.logs import log_fault
from citadels.services.runtime.pacing import paced
from citadels.services.tournaments import commands
from citadels.services.tournaments.registry import CHECK_AGAIN, NamedTournament, Registry
from citadels.services.tournaments.rows import TournamentRows
from citadels.tables import seating
from citadels.tables.events import Author, Options
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline, Seat

SWEEP_SECONDS = 1
_SWEEP_BATCH = 100
_TABLES_AT_ONCE = 16


class Director:
    def __init__(
        self,
        registry: Registry,
        rows: TournamentRows,
        games: Games,
        creation: Creation,
        store: EventStore,
    ) -> None:
        self._registry = registry
        self._rows = rows
        self._games = games
        self._creation = creation
        self._store = store
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.projection = Projection("tournaments", react=self._react)

    def derive(self, tournament_id: str) -> commands.Derive:
        return partial(self._creation.derive_id, "tournament", tournament_id)

    async def sweep(self) -> None:
        """Advances the tournaments whose break is over, or that nothing has advanced lately."""
        now = self._games.now()
        for tournament_id in await self._rows.claim_due(now, now + CHECK_AGAIN, _SWEEP_BATCH):
            await self._try_advance(tournament_id)

    async def advance(self, tournament_id: str) -> NamedTournament:
        """Does all that the tournament is ready for."""
        change = partial(self._registry.change, tournament_id)
        async with self._turns.setdefault(tournament_id, asyncio.Lock()):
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

    async def _react(self, entries: Sequence[Entry]) -> None:
        ended = (Milestone.of(entry) for entry in entries if entry.kind == "ended")
        for tournament_id in {one.outline.tournament async for one in paced(ended)} - {""}:
            await self._try_advance(tournament_id)

    async def _try_advance(self, tournament_id: str) -> None:
        """Whatever is wrong with one tournament must hold up no other. The sweep tries it again."""
        try:
            await self.advance(tournament_id)
        except Unavailable:
            raise
        except Exception as error:
            log_fault("tournament cannot go on", error, tournament=tournament_id)

    async def _carry_out(self, tournament_id: str, tournament: Tournament) -> None:
        """Makes the games agree with the events that have not been carried out."""
        done, tables = tournament.carried_out, tournament.unscored
        if tournament.paired_in > done:
            await self._make_tables(tournament_id, tournament)
        # An organiser can neither stop a rated game nor make a player lose one.
        rated = tournament.rules.rated
        for game_id, table in tables.items():
            for player in table.players:
                entrant = tournament.entrants[player]
                if entrant.withdrawn_in > done and not (rated and entrant.removed):
                    await self._run(game_id, partial(seating.leave, player=player))
            if tournament.ended and not rated:
                await self._run(
                    game_id,
                    partial(seating.abort, by=Author("organiser", tournament.rules.organiser)),
                )

    async def _make_tables(self, tournament_id: str, tournament: Tournament) -> None:
        rules, tables = tournament.rules, tournament.unscored
        made = await self._store.heads(tables)
        places = asyncio.Semaphore(_TABLES_AT_ONCE)

        async def lay(game_id: str) -> None:
            players = tables[game_id].players
            bots = [Seat(bot=seating.STAND_IN)] * (rules.setup.seats - len(players))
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
            seat = partial(seating.start_with, seats=[*map(Seat, players), *bots])
            async with places:
                await self._creation.store(game_id, self._creation.lay(created, seat))

        await asyncio.gather(*(lay(game_id) for game_id in tables if game_id not in made))

    async def _run(self, game_id: str, command: Command) -> None:
        try:
            await self._games.change(game_id, command)
        except Refusal as refusal:
            if refusal.reason not in ("GAME_ENDED", "GAME_NOT_FOUND", "GAME_UNREADABLE"):
                raise

    async def _results(self, tournament: Tournament) -> dict[str, tuple[Result, ...]]:
        """Those of the tables that have ended or gone. The feed keeps a pruned game's."""
        tables: Round = {} if tournament.ended else tournament.unscored
        if not tables:
            return {}
        gone = tables.keys() - (await self._store.heads(tables)).keys()
        if gone:
            await self._store.feed.publish()
        outlines: dict[str, Outline | None] = dict.fromkeys(gone)
        for entry in await self._store.feed.entries_of(tables, "ended"):
            outlines[entry.game_id] = Milestone.of(entry).outline
        seats = tournament.rules.setup.seats
        return {one: _results_at(tables[one], seats, outline) for one, outline in outlines.items()}


def _results_at(table: PairedTable, seats: int, outline: Outline | None) -> tuple[Result, ...]:
    """Each player's. There is no outline of a game that was deleted before its end."""
    count = len(table.players)
    held = [seat.held for seat in outline.seats] if outline else [False] * seats
    if outline is None or not outline.result:
        return tuple(result_of(seats, 0, 0, held=one) for one in held[:count])
    placings = outline.result.seats[:count]
    return tuple(result_of(seats, one.place, one.score, held=bool(one.forfeit)) for one in placings)
