"""Brings other nodes' events to this node's watchers."""

from collections.abc import Sequence
from contextlib import suppress

from citadels.eventstore import Batches, EventStore
from citadels.services.games.folding import Unreadable
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.runtime.background import Background
from citadels.services.runtime.topics import HintTopics, NodeHint
from citadels.tables.table import Table

SWEEP_SECONDS = 2
_CHUNK = 500
QUIET_MS = 30_000  # a game with no event for this time is quiet, and is checked at this interval
_PRESSING_MS = 300_000  # a game whose deadline is nearer than this is never quiet


class Follower:
    """Reads other nodes' events when a hint arrives, and every 2 seconds in case one was lost.

    Among many watched games, it checks the quiet ones only every 30 seconds while hints work.
    """

    def __init__(
        self, games: Games, store: EventStore, hints: HintTopics, background: Background
    ) -> None:
        self._games = games
        self._store = store
        self._hints = hints
        self._background = background
        self._watched: dict[LiveGame, int] = {}  # when each must be checked even if it is quiet
        self._wanted: dict[str, int] = {}
        games.watched.subscribe(self._follow)
        self._checks = Batches(self._check)
        hints.hear("", self._hinted, self._sweep, SWEEP_SECONDS)

    async def _sweep(self, missed: bool) -> None:
        if len(self._watched) <= _CHUNK or missed:
            await self._check([*self._watched])
        else:
            now = self._games.now()
            await self._check(
                [
                    game
                    for game, at in self._watched.items()
                    if at <= now or _lively(game.table, now)
                ]
            )

    def _follow(self, game: LiveGame) -> None:
        if game.watchers:
            self._watched[game] = 0
            self._hints.want(game.id)
        else:
            del self._watched[game]
            self._hints.release(game.id)

    def _hinted(self, hint: NodeHint) -> None:
        if hint.revision:
            self._reached(*hint)
        elif game := self._games.live.get(hint.key):
            self._background.start(self._checks.get_all([game]))

    async def _check(self, games: Sequence[LiveGame]) -> dict[LiveGame, None]:
        for first in range(0, len(games), _CHUNK):
            shown = {
                game: (game.table.revision, game.table.at) for game in games[first : first + _CHUNK]
            }
            heads = await self._store.heads([game.id for game in shown])
            again = self._games.now() + QUIET_MS
            for game, (revision, at) in shown.items():
                if game in self._watched:
                    self._watched[game] = again
                head = heads.get(game.id, (0, None))
                if head[0] > revision:
                    self._reached(game.id, head[0])
                elif head != (revision, at):  # it has gone back
                    with suppress(Unreadable):
                        await self._games.catch_up(game)
        return {}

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


def _lively(table: Table, now: int) -> bool:
    """Whether a lost hint could soon be noticed, or cost a player their time."""
    if now < table.at + QUIET_MS:
        return True
    return table.deadline is not None and table.deadline < now + _PRESSING_MS and table.timed
