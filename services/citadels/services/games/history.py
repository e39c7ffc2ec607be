"""A game's earlier moments, for replays and for streams that resume."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator

from cachetools import TTLCache

from citadels.eventstore import EventStore
from citadels.services.games.folding import history
from citadels.services.games.live import BACKLOG
from citadels.services.presenting.updates import Moment

_GAMES, _SECONDS = 100, 30


class Past:
    def __init__(self, store: EventStore) -> None:
        self._store = store
        self._tails: TTLCache[str, tuple[asyncio.Lock, deque[Moment]]] = TTLCache(_GAMES, _SECONDS)

    async def moments(self, game_id: str, after: int, until: int) -> AsyncIterator[Moment]:
        """Those after a revision, up to a later one that is known to be stored, or further."""
        tail = await self._tail(game_id, until) if until - after < BACKLOG else []
        if tail and tail[0].table.revision <= after + 1:
            for moment in tail[after + 1 - tail[0].table.revision :]:
                yield moment
            return
        last = None
        async for table in history(self._store, game_id):
            if table.revision > after:
                yield (last := Moment(game_id, table, last))

    async def _tail(self, game_id: str, until: int) -> list[Moment]:
        """The latest moments, which all the streams that resume after a restart then share."""
        lock, tail = self._tails.setdefault(game_id, (asyncio.Lock(), deque(maxlen=BACKLOG)))
        async with lock:
            last = tail[-1] if tail else None
            if last is None or last.table.revision < until:
                async for table in history(self._store, game_id, last.table if last else None):
                    tail.append(last := Moment(game_id, table, last))
            return list(tail)
