"""The tournaments that this node has in memory, and the one way to change one."""

import asyncio
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from citadels.competition import tournament_events
from citadels.competition.tournament import Tournament, evolve
from citadels.competition.tournament_events import Created, Event
from citadels.services.games.rewinds import went_back
from citadels.services.runtime.pacing import paced
from citadels.services.tournaments.commands import next_step_at
from citadels.services.tournaments.rows import TournamentRows
from citadels.tables.refusal import Refusal

CHECK_AGAIN = 30_000  # ms between looks at a tournament that waits for its tables

_HEAD_START = 3000  # ms for the node that stored an event to carry it out
_ID = re.compile("[a-z0-9]{1,32}")
_CACHED = 200

Command = Callable[[Tournament], Sequence[Event]]


class NamedTournament(NamedTuple):
    id: str
    name: str
    tournament: Tournament


def tournament_not_found() -> Refusal:
    """A private tournament is refused in the same words as one that does not exist."""
    return Refusal("TOURNAMENT_NOT_FOUND", "tournament_not_found")


class Registry:
    """Asks the database for the latest revision at every use, so memory only saves the fold."""

    def __init__(self, rows: TournamentRows, now: Callable[[], int]) -> None:
        self._rows = rows
        self._now = now
        self._folded: LRUCache[str, Tournament] = LRUCache(_CACHED)
        self._folding: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._changing: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def find(self, tournament_id: str) -> NamedTournament | None:
        head = await self._rows.head(tournament_id) if _ID.fullmatch(tournament_id) else None
        if head is None:
            return None
        async with self._folding.setdefault(tournament_id, asyncio.Lock()):
            known = self._folded.get(tournament_id)
            if known is None or (known.revision, known.at) != (head.revision, head.at):
                known = self._folded[tournament_id] = await self._fold(tournament_id, known)
        return NamedTournament(tournament_id, head.name, known)

    async def get(self, tournament_id: str) -> NamedTournament:
        if (found := await self.find(tournament_id)) is None:
            raise tournament_not_found()
        return found

    async def create(self, tournament_id: str, name: str, created: Created) -> NamedTournament:
        """Stores a tournament. If the id is taken, it returns the one that has it."""
        first = evolve(None, created, self._now())
        await self._rows.append(tournament_id, None, [created], first, _due(first), name)
        return await self.get(tournament_id)

    async def change(
        self, tournament_id: str, command: Command, *, slow: bool = False
    ) -> NamedTournament:
        """Runs a command on the latest state, and again if another node appends first.

        A `slow` one runs in a thread, so that live games go on.
        """
        async with self._changing.setdefault(tournament_id, asyncio.Lock()):
            while True:
                found = await self.get(tournament_id)
                before = after = found.tournament
                events = await asyncio.to_thread(command, before) if slow else command(before)
                if not events:
                    return found
                at = self._now()
                for event in events:
                    after = evolve(after, event, at)
                if await self._rows.append(tournament_id, before, events, after, _due(after)):
                    self._folded[tournament_id] = after
                    return found._replace(tournament=after)

    async def _fold(self, tournament_id: str, known: Tournament | None) -> Tournament:
        stored = await self._rows.read(tournament_id, known.revision if known else 1)
        if known is not None and (not stored or stored.pop(0)[0] != known.at):
            return await self._fold(tournament_id, None)  # the database went back
        async for at, payload in paced(stored):
            known = evolve(known, tournament_events.decode(payload), at)
        if known is None:
            raise went_back()
        return known


def _due(tournament: Tournament) -> int | None:
    """When some node should look at the tournament, in case nothing else makes one."""
    if tournament.asked > tournament.carried_out:
        return tournament.at + _HEAD_START
    if tournament.unscored and not tournament.ended:
        return tournament.at + CHECK_AGAIN
    return next_step_at(tournament)
