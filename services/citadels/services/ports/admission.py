"""Which calls run now, which wait their turn, and which are told to come back later."""

import asyncio
from functools import cache

from citadels.services.runtime.fairness import FairQueue, Party, QueuePlace
from citadels.services.runtime.rates import Meter
from citadels.tables.refusal import Refusal

PATIENCE = 5.0  # seconds that a call waits for a place
STREAM_PATIENCE = 25.0  # longer, since all of a node's streams come back at once after a restart
_MOST_WAITING = 5000  # for one party
_RETRY_SECONDS = 1


class Queues:
    """Each `Turns` has a queue of its own, so that no other kind of call keeps a move waiting."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.queue = cache(FairQueue)


async def wait_for_place(queue: FairQueue, party: Party, patience: float) -> QueuePlace:
    if queue.waiting(party) < _MOST_WAITING:
        try:
            async with asyncio.timeout(patience):
                return await queue.enter(party)
        except TimeoutError:
            pass
    raise Refusal("OVERLOADED", "overloaded", seconds=_RETRY_SECONDS)
