"""The messages of the games that this node has in memory, shared by all who watch them."""

from weakref import WeakKeyDictionary

from citadels.services.chat.rows import Message, MessageRows
from citadels.services.games.live import LiveGame, Notice
from citadels.services.games.registry import Games
from citadels.services.runtime.batches import Batches
from citadels.services.runtime.topics import HintTopic

SWEEP_SECONDS = 10
_CHUNK = 500


class Rooms:
    """Reads a game's messages again when a hint arrives, and checks now and then for a lost one."""

    def __init__(self, rows: MessageRows, games: Games, hints: HintTopic) -> None:
        self._rows = rows
        self._games = games
        self._hints = hints
        self._lookups = Batches(rows.read)
        # A change during a query takes the mark away, and the result is then not kept.
        self._reading: WeakKeyDictionary[LiveGame, object] = WeakKeyDictionary()
        self._known: WeakKeyDictionary[LiveGame, list[Message]] = WeakKeyDictionary()
        hints.subscribe(lambda hint: self._forget(hint.key))

    async def stored(self, game_id: str) -> list[Message]:
        """The messages of both rooms, with all that have been acknowledged anywhere."""
        return await self._lookups.get(game_id) or []

    async def known(self, game: LiveGame) -> list[Message]:
        """The same from memory. When they change, the game's watchers get `Notice.CHAT`."""
        messages = self._known.get(game)
        if messages is None:
            attempt = self._reading.setdefault(game, object())
            messages = await self.stored(game.id)
            if self._reading.get(game) is attempt:
                self._known[game] = messages
                del self._reading[game]
        return messages

    def changed(self, game_id: str) -> None:
        self._forget(game_id)
        self._hints.send(game_id)

    async def sweep(self) -> None:
        known = list(self._known.items())
        for game, _ in known:
            if not game.watchers:
                self._forget(game.id)
        watched = [(game.id, messages) for game, messages in known if game.watchers]
        for first in range(0, len(watched), _CHUNK):
            chunk = dict(watched[first : first + _CHUNK])
            stored = await self._rows.ids(chunk)
            for game_id, messages in chunk.items():
                if stored.get(game_id, []) != [message.id for message in messages]:
                    self._forget(game_id)

    def _forget(self, game_id: str) -> None:
        if game := self._games.live.get(game_id):
            self._known.pop(game, None)
            self._reading.pop(game, None)
            game.notify(Notice.CHAT)
