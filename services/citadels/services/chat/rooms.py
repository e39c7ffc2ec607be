"""The rooms of the games that are watched on this node."""

from weakref import WeakKeyDictionary

from citadels.eventstore import Batches
from citadels.services.chat.room import Room
from citadels.services.chat.rows import MessageRows
from citadels.services.games.live import LiveGame, Notice
from citadels.services.games.registry import Games
from citadels.services.players.directory import Directory, Identity
from citadels.services.runtime.background import Background
from citadels.services.runtime.topics import HintTopics

SWEEP_SECONDS = 10
_EMPTY = Room((), ())


class Rooms:
    """Reads a game's messages again when a hint arrives, and checks now and then for a lost one."""

    def __init__(
        self,
        rows: MessageRows,
        games: Games,
        directory: Directory,
        hints: HintTopics,
        background: Background,
    ) -> None:
        self._rows = rows
        self._games = games
        self._directory = directory
        self._background = background
        self._reads = Batches(self._read_all)
        self._known: dict[LiveGame, Room] = {}
        self._spoke_in: WeakKeyDictionary[Identity, set[str]] = WeakKeyDictionary()
        self._send = hints.hear(
            "chat", lambda hint: self._refresh(hint.key), self._sweep, SWEEP_SECONDS
        )
        directory.changed.subscribe(self._speaker_changed)
        games.watched.subscribe(self._forget)

    async def read(self, game: LiveGame) -> Room:
        """The room, with all that has been acknowledged anywhere."""
        return await self._reads.get(game) or _EMPTY

    async def known(self, game: LiveGame) -> Room:
        """The same from memory. When it changes, the game's watchers get `Notice.CHAT`."""
        return self._known.get(game) or await self.read(game)

    def changed(self, game_id: str) -> None:
        self._refresh(game_id)
        self._send(game_id)

    async def _sweep(self, missed: bool) -> None:
        await self._reads.get_all(list(self._known))

    def _forget(self, game: LiveGame) -> None:
        self._known.pop(game, None)

    def _refresh(self, game_id: str) -> None:
        if (game := self._games.live.get(game_id)) and game.watchers:
            self._background.start(self.read(game))

    def _speaker_changed(self, speaker: Identity) -> None:
        for game_id in self._spoke_in.get(speaker, ()):
            self._refresh(game_id)

    async def _read_all(self, games: list[LiveGame]) -> dict[LiveGame, Room]:
        """Reads the ids of each game's messages, and then only the messages that are new."""
        stored = await self._rows.ids([game.id for game in games])
        rooms = {game: self._known.get(game, _EMPTY) for game in games}
        for game, room in rooms.items():
            ids = stored.get(game.id, [])
            if ids != list(room.messages) or any(one.stale for one in room.identities):
                found = room.messages | await self._rows.read(set(ids) - room.messages.keys())
                messages = [found[one] for one in ids if one in found]
                speakers = await self._directory.get_all({one.player for one in messages})
                rooms[game] = Room(messages, speakers)
                for speaker in speakers:
                    self._spoke_in.setdefault(speaker, set()).add(game.id)
                game.notify(Notice.CHAT)
            if game.watchers:
                self._known[game] = rooms[game]
        return rooms
