"""A game's revisions for one stream, in order and with no gap or repeat."""

from collections.abc import AsyncGenerator

from citadels.services.games.history import HistoryReader
from citadels.services.games.live import GameRevision, LiveGame, Notice, Watcher
from citadels.services.games.rewinds import went_back
from citadels.services.games.streams import Streams
from citadels.services.players.caller import Caller


class Watching:
    def __init__(self, streams: Streams, history: HistoryReader) -> None:
        self._streams = streams
        self._history = history

    async def follow(
        self, game: LiveGame, after: int, watcher: Watcher, caller: Caller
    ) -> AsyncGenerator[GameRevision | Notice, None]:
        """Each revision after the given one, until the game's last, with notices between them."""
        unsent = watcher.unsent
        unsent.append(game.latest)
        game.add_watcher(watcher)
        if after == game.table.revision:
            watcher.notify(Notice.QUIET)  # tells a client that has resumed that it is connected
        try:
            while True:
                if watcher.doubted:
                    watcher.doubted = False
                    await self._confirm(game, caller)
                    watcher.notify(Notice.CHAT)  # the caller is new, or may have muted someone
                elif unsent:
                    next_up = unsent.popleft()
                    number = next_up.table.revision
                    if number > after + 1:
                        async for missed in self.replay(game, after, number, caller):
                            after = missed.table.revision
                            yield missed
                    elif number > after:
                        after, watcher.quiet_ticks = number, 0
                        yield next_up
                    if next_up.table.ended:
                        return
                elif watcher.notices:
                    yield watcher.notices.pop(0)
                else:
                    await watcher.wait()
        finally:
            game.remove_watcher(watcher)

    async def replay(
        self, game: LiveGame, after: int, until: int, caller: Caller
    ) -> AsyncGenerator[GameRevision, None]:
        """The stored revisions after the given one, at least up to `until`."""
        async for revision in self._history.between(game.id, after, until):
            await self._confirm(game, caller)
            yield revision

    async def _confirm(self, game: LiveGame, caller: Caller) -> None:
        await self._streams.confirm(caller)
        if game.dropped:
            raise went_back()
