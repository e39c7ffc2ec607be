"""The tournaments that this node has in memory, and the one way to change one."""

import asyncio
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy import Connection

from citadels.competition.tournament import Tournament, evolve
from citadels.competition.tournament_events import (
    FORMAT,
    Event,
    Joined,
    TournamentCreated,
    Withdrew,
    decode,
    encode,
)
from citadels.eventstore import Database, EventStore, NewEvent
from citadels.services.games.rewinds import went_back
from citadels.services.runtime.jobs import JobKind
from citadels.services.runtime.locks import Locks
from citadels.services.runtime.pacing import paced
from citadels.services.runtime.parts import Now
from citadels.services.tournaments import rows
from citadels.services.tournaments.commands import next_step_at
from citadels.services.tournaments.rows import TournamentRows
from citadels.services.tournaments.schema import TOURNAMENT
from citadels.tables.refusal import Refusal

ADVANCE = JobKind("tournament", type(None))  # its key is the tournament's id

_CHECK_AGAIN_SECONDS = 30  # between looks at running tables, in case one is deleted
_HEAD_START_SECONDS = 3  # for the node that stored an event to carry it out
_ID = re.compile("[a-z0-9]{1,32}")
_CACHED = 200

Command = Callable[[Tournament], Sequence[Event]]


class NamedTournament(NamedTuple):
    id: str
    name: str
    code: str
    tournament: Tournament


def tournament_not_found() -> Refusal:
    """A private tournament is refused in the same words as one that does not exist."""
    return Refusal("TOURNAMENT_NOT_FOUND", "tournament_not_found")


class Registry:
    """Asks the database for the latest revision at every use, so memory only saves the fold."""

    def __init__(
        self, database: Database, store: EventStore, heads: TournamentRows, now: Now
    ) -> None:
        self._database = database
        self._store = store
        self._heads = heads
        self._now = now
        self._folded: LRUCache[str, Tournament] = LRUCache(_CACHED)
        self._folding = Locks()
        self._changing = Locks()

    async def find(self, tournament_id: str) -> NamedTournament | None:
        head = await self._heads.head(tournament_id) if _ID.fullmatch(tournament_id) else None
        if head is None:
            return None
        async with self._folding[tournament_id]:
            known = self._folded.get(tournament_id)
            if known is None or (known.revision, known.at) != (head.revision, head.at_ms):
                known = self._folded[tournament_id] = await _fold(self._store, tournament_id, known)
        return NamedTournament(tournament_id, head.name, head.code, known)

    async def get(self, tournament_id: str) -> NamedTournament:
        if (found := await self.find(tournament_id)) is None:
            raise tournament_not_found()
        return found

    async def create(
        self, tournament_id: str, name: str, created: TournamentCreated
    ) -> NamedTournament:
        """Stores a tournament. If the id is taken, it returns the one that has it."""
        await self._append(tournament_id, None, [created], name)
        return await self.get(tournament_id)

    async def change(
        self, tournament_id: str, command: Command, *, slow: bool = False
    ) -> NamedTournament:
        """Runs a command on the latest state, and again if another node appends first.

        A `slow` one runs in a thread, so that live games go on.
        """
        async with self._changing[tournament_id]:
            while True:
                found = await self.get(tournament_id)
                before = found.tournament
                events = await asyncio.to_thread(command, before) if slow else command(before)
                if not events:
                    return found
                if await self._append(tournament_id, before, events):
                    return await self.get(tournament_id)

    async def _append(
        self, tournament_id: str, before: Tournament | None, events: Sequence[Event], name: str = ""
    ) -> bool:
        """Commits events with their rows and job, unless `before` is no longer the latest."""
        at = self._now()
        after = evolve(before, events[0], at)
        for event in events[1:]:
            after = evolve(after, event, at)
        stored = [NewEvent(at, FORMAT, encode(event)) for event in events]
        revision, follows = (before.revision + 1, before.at) if before else (1, None)
        players = [one.player for one in events if isinstance(one, Joined | Withdrew)]
        players = players if before else [after.rules.organiser]

        def write(connection: Connection) -> bool:
            for player in players:
                if before is None or after.is_active(player):
                    rows.require_room(connection, player, tournament_id)
            if not TOURNAMENT.append(connection, tournament_id, revision, stored, follows):
                return False
            rows.save(connection, tournament_id, after, players, name)
            if any(map(after.is_removed, players)):
                rows.replace_code(connection, tournament_id)
            ADVANCE.enter(connection, tournament_id, None, seconds_to_wait(after, at) or 0)
            return True

        if written := await self._database.transact(write):
            self._folded[tournament_id] = after
        return written


def seconds_to_wait(tournament: Tournament, now: int) -> float | None:
    """When some node should look at the tournament, unless prompted. None at the end."""
    if tournament.asked > tournament.carried_out:
        return _HEAD_START_SECONDS
    if tournament.unscored and not tournament.ended:
        return _CHECK_AGAIN_SECONDS
    time = next_step_at(tournament)
    return None if time is None else max(0, time - now) / 1000


async def check_tournament(database: Database, tournament_id: str, rebuild: bool) -> None:
    """What `citadels db check` and `db rebuild` do with a tournament."""
    tournament = await _fold(EventStore(database), tournament_id, None)
    if rebuild:
        players = {tournament.rules.organiser, *tournament.entrants}
        await database.transact(lambda c: rows.save(c, tournament_id, tournament, players))
        await database.run(partial(ADVANCE.enter, key=tournament_id, payload=None))


async def _fold(store: EventStore, tournament_id: str, known: Tournament | None) -> Tournament:
    stored = await store.read(
        TOURNAMENT.stream_id(tournament_id), known.revision - 1 if known else 0
    )
    if known is not None and (not stored or stored.pop(0).at != known.at):
        return await _fold(store, tournament_id, None)  # the database went back
    async for event in paced(stored):
        if event.format > FORMAT:
            raise ValueError("a later release wrote this tournament")
        known = evolve(known, decode(event.payload), event.at)
    if known is None:
        raise went_back()
    return known
