"""Which calls run now, which wait their turn, and which are told to come back later."""

import asyncio

from citadels.services.api.service import Lane
from citadels.services.runtime.fairness import FairQueue, Party, Place
from citadels.tables.refusal import Refusal

PATIENCE = 5.0  # seconds that a call waits for a place
STREAM_PATIENCE = 25.0  # longer, since all of a node's streams come back at once after a restart
_MOST_WAITING = 5000  # for one party
_RETRY_SECONDS = 1


class Admission:
    """Each lane has places of its own, so that no other kind of call can keep a move waiting."""

    def __init__(self) -> None:
        self.lanes = {
            Lane.MOVE: FairQueue(each=64),
            Lane.ORDINARY: FairQueue(each=8, address=32, total=128),
            Lane.PASSWORD: FairQueue(each=2, address=2, total=4),
            Lane.UPLOAD: FairQueue(each=1, address=2, total=4),
        }
        # gRPC tells a request's size only once all of it is in memory.
        self.reading = FairQueue(each=2, address=8)


async def wait_for_place(queue: FairQueue, party: Party, patience: float) -> Place:
    if queue.waiting(party) < _MOST_WAITING:
        try:
            async with asyncio.timeout(patience):
                return await queue.enter(party)
        except TimeoutError:
            pass
    raise Refusal("OVERLOADED", "overloaded", seconds=_RETRY_SECONDS)
