"""A game's revisions for one stream, in order and with no gap or repeat."""

from collections.abc import AsyncGenerator
from typing import NamedTuple

from citadels.services.games.history import HistoryReader
from citadels.services.games.live import GameRevision, LiveGame, Notice, Watcher
from citadels.services.games.rewinds import went_back
from citadels.services.games.streams import Streams
from citadels.services.players.caller import Caller
from citadels.services.runtime.topics import Topic


class Look(NamedTuple):
    """One of a player's streams of a game begins or ends."""

    player: str
    game_id: str
    begins: bool
    saw_the_end: bool = False


class Watching:
    def __init__(self, streams: Streams, history: HistoryReader) -> None:
        self._streams = streams
        self._history = history
        self.looked: Topic[Look] = Topic()

    async def follow(
        self, game: LiveGame, after: int, watcher: Watcher, caller: Caller
    ) -> AsyncGenerator[GameRevision | Notice, None]:
        """Each revision after the given one, until the game's last, with notices between them."""
        watcher.position = after
        game.add_watcher(watcher)
        if player := caller.player:
            self.looked.publish(Look(player, game.id, begins=True))
        if after == game.table.revision:
            watcher.notify(Notice.QUIET)  # tells a client that has resumed that it is connected
        try:
            while True:
                if watcher.doubted:
                    watcher.doubted = False
                    await self._confirm(game, caller)
                    watcher.notify(Notice.CHAT)  # the caller is new, or may have muted someone
                elif revision := game.revisions.after(watcher.position):
                    watcher.position += 1
                    watcher.quiet_ticks = 0
                    yield revision
                elif watcher.position < (table := game.latest.table).revision:
                    async for revision in self._history.missed(game, watcher, table.revision):
                        await self._confirm(game, caller)
                        yield revision
                elif table.ended:
                    return
                elif watcher.notices:
                    yield watcher.notices.pop(0)
                else:
                    await watcher.wait()
        finally:
            game.remove_watcher(watcher)
            if player:
                self.looked.publish(Look(player, game.id, False, game.table.ended))

    async def replay(
        self, game: LiveGame, after: int, caller: Caller
    ) -> AsyncGenerator[GameRevision, None]:
        """The stored revisions after the given one."""
        async for revision in self._history.after(game.id, after):
            await self._confirm(game, caller)
            yield revision

    async def _confirm(self, game: LiveGame, caller: Caller) -> None:
        await self._streams.confirm(caller)
        if game.dropped:
            raise went_back()
