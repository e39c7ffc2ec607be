"""Sharing something scarce among callers, so that a heavy one delays nobody else."""

import asyncio
from collections import deque
from collections.abc import Hashable
from contextvars import ContextVar
from time import monotonic, thread_time
from typing import NamedTuple, Self

from cachetools import LRUCache

from citadels.services.runtime.limits import Turns


class Party(NamedTuple):
    """Whom some work is for. Addresses take turns, and so do the players at one address."""

    address: str
    player: str = ""  # all who have no token count as one


working_for: ContextVar[Party] = ContextVar("working_for", default=Party("the node itself"))  # noqa: B039

_COSTLY = 0.001  # seconds of CPU in one step, which a usual move never takes
_COUNTED = 0.005  # the most seconds counted for a step, which may include garbage collection
_FORGIVEN = 20  # a costly step counts against its party for this multiple of its length
_GRACE = 0.5  # a party is heavy once its steps count for more seconds than this
_LONGEST = 10  # the most seconds for which a party stays heavy

_forgiven_at: LRUCache[Party, float] = LRUCache(10_000)


def note_step(began: float) -> None:
    """Ends a step that began at this `thread_time`, and whose cost a caller can drive up.

    A party with many costly steps, as in huge positions, is heavy. The heavy parties at an address
    share one place in each queue, so others wait for one such step at a time and not for dozens.
    """
    if (spent := thread_time() - began) > _COSTLY:
        party, now = working_for.get(), monotonic()
        owed = max(_forgiven_at.get(party, 0) - now, 0) + _FORGIVEN * min(spent, _COUNTED)
        _forgiven_at[party] = now + min(owed, _LONGEST)


def _is_heavy(party: Party) -> bool:
    return party in _forgiven_at and _forgiven_at[party] > monotonic() + _GRACE


class QueuePlace:
    """One of a `FairQueue`'s places. It is given up at the end of a `with` block, or earlier."""

    __slots__ = ("_holders", "_queue")

    def __init__(self, queue: "FairQueue", holders: list[Hashable]) -> None:
        self._queue: FairQueue | None = queue
        self._holders = holders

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
            queue._free(self._holders)
        else:
            asyncio.get_running_loop().call_later(after, queue._free, self._holders)


class FairQueue:
    """Gives out as many places as its `Turns` allow. Those who find none wait in turn."""

    def __init__(self, turns: Turns) -> None:
        self._each, self._per_address, self._total = turns.player, turns.address, turns.total
        self._taken = 0
        self._taken_by: dict[Hashable, int] = {}
        self._waiting: dict[str, dict[Party, deque[asyncio.Future[QueuePlace]]]] = {}

    def waiting(self, party: Party) -> int:
        return len(self._waiting.get(party.address, {}).get(party, ()))

    def take(self, party: Party) -> QueuePlace | None:
        """A place, if one is free for the party. Then nobody who waits could have had it."""
        taken = self._taken_by
        own, at_address = taken.get(party, 0), taken.get(party.address, 0)
        if own >= self._each or at_address >= self._per_address or self._taken >= self._total:
            return None
        holders: list[Hashable] = [party, party.address]
        if _is_heavy(party):
            holders.append(heavy := f"heavy at {party.address}")
            if heavy in taken:
                return None
        for holder in holders:
            taken[holder] = taken.get(holder, 0) + 1
        self._taken += 1
        return QueuePlace(self, holders)

    async def enter(self, party: Party) -> QueuePlace:
        """Waits for a place."""
        if place := self.take(party):
            return place
        turn: asyncio.Future[QueuePlace] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(party.address, {}).setdefault(party, deque()).append(turn)
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                turn.result().leave()
            elif turn in self._waiting.get(party.address, {}).get(party, ()):
                self._strike(party, turn)
            raise

    def _free(self, holders: list[Hashable]) -> None:
        self._taken -= 1
        for holder in holders:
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

    def _strike(self, party: Party, turn: asyncio.Future[QueuePlace]) -> None:
        parties = self._waiting[party.address]
        parties[party].remove(turn)
        if not parties[party]:
            del parties[party]
        if not parties:
            del self._waiting[party.address]
