"""Brings other nodes' events to this node's watchers."""

from contextlib import suppress

from citadels.eventstore import EventStore
from citadels.services.games.folding import Unreadable
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.runtime.background import Background
from citadels.services.runtime.topics import HintTopics

SWEEP_SECONDS = 2
_CHUNK = 500


class Follower:
    """Reads other nodes' events when a hint arrives, and every 2 seconds in case one was lost."""

    def __init__(
        self, games: Games, store: EventStore, hints: HintTopics, background: Background
    ) -> None:
        self._games = games
        self._store = store
        self._background = background
        self._wanted: dict[str, int] = {}
        hints.games.subscribe(lambda hint: self._reached(*hint))
        hints.reconnected.subscribe(lambda _: background.start(self.sweep()))

    async def sweep(self) -> None:
        watched = [game for game in self._games.live.values() if game.watchers]
        for first in range(0, len(watched), _CHUNK):
            shown = {
                game: (game.table.revision, game.table.at)
                for game in watched[first : first + _CHUNK]
            }
            heads = await self._store.heads([game.id for game in shown])
            for game, (revision, at) in shown.items():
                head = heads.get(game.id, (0, None))
                if head[0] > revision:
                    self._reached(game.id, head[0])
                elif head != (revision, at):  # it has gone back
                    with suppress(Unreadable):
                        await self._games.catch_up(game)

    def _reached(self, game_id: str, revision: int) -> None:
        game = self._games.live.get(game_id)
        if game is not None and game.watchers and revision > game.table.revision:
            if game_id not in self._wanted:
                self._background.start(self._read(game))
            self._wanted[game_id] = max(revision, self._wanted.get(game_id, 0))

    async def _read(self, game: LiveGame) -> None:
        try:
            read_for = 0
            while read_for < self._wanted[game.id] > game.table.revision:
                read_for = self._wanted[game.id]
                with suppress(Unreadable):
                    await self._games.catch_up(game)
        finally:
            del self._wanted[game.id]
