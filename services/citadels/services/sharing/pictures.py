"""Pictures, drawn in a process of their own and kept for the next caller."""

from functools import partial

from cachetools import LRUCache

from citadels.engine.text import Sentence
from citadels.services.players.caller import Caller
from citadels.services.runtime.background import Background
from citadels.services.runtime.limits import Rate
from citadels.services.runtime.locks import Locks
from citadels.services.runtime.pool import ProcessPool
from citadels.services.sharing import drawing
from citadels.services.sharing.subjects import Subject

PICTURES = Rate("pictures", 60, 120, Sentence("rate_of_pictures"))

_KEPT_BYTES = 16 * 2**20
_NICENESS = 10


class Pictures:
    def __init__(self, background: Background) -> None:
        self._pool = ProcessPool(1, _NICENESS, drawing.prepare, background)
        self._kept: LRUCache[Subject, bytes] = LRUCache(_KEPT_BYTES, len)
        self._drawing = Locks()

    async def png(self, subject: Subject, caller: Caller) -> bytes:
        async with self._drawing[subject]:
            if (picture := self._kept.get(subject)) is None:
                caller.spend(PICTURES)
                picture = await self._pool.run(caller.party, partial(drawing.draw, subject))
                self._kept[subject] = picture
        return picture
