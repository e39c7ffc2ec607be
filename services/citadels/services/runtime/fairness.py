"""Sharing something scarce among callers, so that a heavy one delays only itself."""

import asyncio
from collections import deque
from contextvars import ContextVar
from typing import NamedTuple, Self

from citadels.services.runtime.limits import Turns


class Party(NamedTuple):
    """Whom some work is for. Addresses take turns, and so do the players at one address."""

    address: str
    player: str = ""  # all who have no token count as one


working_for: ContextVar[Party] = ContextVar("working_for", default=Party("the node itself"))  # noqa: B039


class Place:
    """One of a `FairQueue`'s places. It is given up at the end of a `with` block, or earlier."""

    __slots__ = ("_party", "_queue")

    def __init__(self, queue: "FairQueue", party: Party) -> None:
        self._queue: FairQueue | None = queue
        self._party = party

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.leave()

    def leave(self, after: float | None = None) -> None:
        """Gives the place up, now or after some seconds. Only the first call counts."""
        queue, self._queue = self._queue, None
        if queue is None:
            return
        if after is None:
            queue._free(self._party)
        else:
            asyncio.get_running_loop().call_later(after, queue._free, self._party)


class FairQueue:
    """Gives out as many places as its `Turns` allow. Those who find none wait in turn."""

    def __init__(self, turns: Turns) -> None:
        self._each, self._per_address, self._total = turns.player, turns.address, turns.total
        self._taken = 0
        self._taken_by: dict[Party | str, int] = {}
        self._waiting: dict[str, dict[Party, deque[asyncio.Future[Place]]]] = {}

    def waiting(self, party: Party) -> int:
        return len(self._waiting.get(party.address, {}).get(party, ()))

    def take(self, party: Party) -> Place | None:
        """A place, if one is free for the party. Then nobody who waits could have had it."""
        taken = self._taken_by
        own, at_address = taken.get(party, 0), taken.get(party.address, 0)
        if own >= self._each or at_address >= self._per_address or self._taken >= self._total:
            return None
        taken[party], taken[party.address] = own + 1, at_address + 1
        self._taken += 1
        return Place(self, party)

    async def enter(self, party: Party) -> Place:
        """Waits for a place."""
        if place := self.take(party):
            return place
        turn: asyncio.Future[Place] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(party.address, {}).setdefault(party, deque()).append(turn)
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                turn.result().leave()
            elif turn in self._waiting.get(party.address, {}).get(party, ()):
                self._strike(party, turn)
            raise

    def _free(self, party: Party) -> None:
        self._taken -= 1
        for holder in party, party.address:
            if left := self._taken_by.pop(holder) - 1:
                self._taken_by[holder] = left
        while self._waiting and self._admit_next():
            pass

    def _admit_next(self) -> bool:
        for address, parties in self._waiting.items():
            for party, turns in parties.items():
                turn = turns[0]
                if not turn.cancelled():
                    if (place := self.take(party)) is None:
                        continue
                    turn.set_result(place)
                    # To the back of both lines.
                    parties[party] = parties.pop(party)
                    self._waiting[address] = self._waiting.pop(address)
                self._strike(party, turn)
                return True
        return False

    def _strike(self, party: Party, turn: asyncio.Future[Place]) -> None:
        parties = self._waiting[party.address]
        parties[party].remove(turn)
        if not parties[party]:
            del parties[party]
        if not parties:
            del self._waiting[party.address]
