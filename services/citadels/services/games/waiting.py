"""Which seat a game waits for. It changes with most moves, so the lists do not store it."""

from collections.abc import Mapping

from citadels.eventstore import EventStore, StoredEvent
from citadels.services.games.folding import Unreadable
from citadels.services.games.registry import Games
from citadels.tables import events
from citadels.tables.table import Outline


class WaitingSeats:
    def __init__(self, games: Games, store: EventStore) -> None:
        self._games = games
        self._store = store

    def in_memory(self, game_id: str) -> int:
        """The seat, or 0, of a game that this node has just read or changed."""
        game = self._games.live.get(game_id)
        return game.table.waiting_on if game else 0

    async def of(self, outlines: Mapping[str, Outline]) -> dict[str, int]:
        """The seat of each of these games that is running, mostly from its last event alone."""
        running = [game_id for game_id, outline in outlines.items() if outline.state == "running"]
        latest = await self._store.latest(running) if running else {}
        return {game_id: await self._after(game_id, row) for game_id, row in latest.items()}

    async def _after(self, game_id: str, last: StoredEvent) -> int:
        try:
            event = events.decode(last.format, last.payload)
            if isinstance(event, events.Started | events.Moved):
                return event.play.waiting_on
            game = await self._games.find(game_id)
        except (ValueError, Unreadable):  # one bad game must not spoil a list
            return 0
        return game.table.waiting_on if game else 0
