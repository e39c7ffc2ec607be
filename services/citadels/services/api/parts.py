"""The parts of a node that handlers work with."""

from dataclasses import dataclass
from typing import TypeVar

from citadels.eventstore import EventStore
from citadels.services.games.access import Access
from citadels.services.games.creation import Creation
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.games.streams import Streams
from citadels.services.node.settings import Limits
from citadels.services.players.directory import Players
from citadels.services.presenting.game import describe
from citadels.v1.lobby_pb2 import CreateGameResponse, RematchGameResponse
from citadels.v1.replay_pb2 import ForkGameResponse

Welcome = TypeVar("Welcome", CreateGameResponse, RematchGameResponse, ForkGameResponse)


@dataclass(frozen=True)
class Parts:
    """Each group of handlers is a subclass."""

    store: EventStore
    games: Games
    players: Players
    access: Access
    creation: Creation
    streams: Streams
    limits: Limits

    async def welcome(self, kind: type[Welcome], game: LiveGame, player: str) -> Welcome:
        """The answer to a call that makes a table."""
        outline = game.table.outline
        return kind(
            game=await describe(game.id, outline, self.players),
            seat=outline.seat_of(player),
            invite_code=await self.access.invite_code(game),
        )
