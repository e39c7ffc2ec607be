"""Making a table, and who comes and goes at it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from citadels import engine
from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.games.aborts import author_of
from citadels.services.games.access import require_still_admitted, require_visible
from citadels.services.games.creation import Creation
from citadels.services.games.folding import Unreadable
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Command, Games
from citadels.services.lobby.invitations import Invitations
from citadels.services.players.blocks import Blocks
from citadels.services.players.caller import Caller
from citadels.services.players.departures import Departures
from citadels.tables import seating
from citadels.tables.change import Change
from citadels.tables.events import Created
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline


class Tables:
    def __init__(
        self,
        games: Games,
        creation: Creation,
        store: EventStore,
        invitations: Invitations,
        departures: Departures,
        blocks: Blocks,
    ) -> None:
        self._games = games
        self._creation = creation
        self._store = store
        self._invitations = invitations
        self._departures = departures
        self._blocks = blocks

    async def create(
        self,
        caller: Caller,
        request_id: str,
        origin: engine.Setup | engine.Position,
        blank: Created,
        seat: Command,
        invited: Sequence[str],
    ) -> LiveGame:
        """Makes the caller's table. The same `request_id` again returns the same one."""
        if isinstance(origin, engine.Position):
            created = replace(blank, position=engine.check(origin))
        else:
            created = replace(blank, setup=engine.check(origin))
        game_id = self._creation.requested_id(caller.player, request_id)
        await self._invitations.allow(game_id, caller, invited)
        return await self._creation.host(game_id, caller, created, seat)

    async def get(self, game_id: str) -> LiveGame:
        return await self._games.get(game_id)

    async def require_welcome(self, table: Outline, player: str) -> None:
        """Refuses a newcomer whom the host has blocked. A matched table keeps any block apart."""
        if table.state != "open" or player in table.named:
            return
        if table.origin == "matched":
            blocked = any(
                player in pair for pair in await self._blocks.between({player, *table.members})
            )
        else:
            blocked = await self._blocks.has_blocked(table.host, player)
        if blocked:
            raise Refusal("BARRED", "table_closed_to_you")

    async def join(self, game: LiveGame, player: str, seat: int, entropy: str) -> Outline:
        admitted = game.table

        def join(change: Change) -> None:
            require_still_admitted(admitted, change.table, player)
            seating.join(change, player, seat, entropy)

        return await self._creation.seat(game, player, join)

    async def run(self, game_id: str, player: str, command: Command) -> Outline:
        """Runs a command in a game that the player may see."""

        def checked(change: Change) -> None:
            require_visible(change.table, player)
            command(change)

        return (await self._games.change(game_id, checked)).table.outline

    async def leave(self, game_id: str, player: str, *, unless_started: bool) -> None:
        def leave(change: Change) -> None:
            if player not in change.table.departed:  # who may be retrying
                require_visible(change.table, player)
            outline = change.table.outline
            if unless_started and outline.state == "running" and outline.seat_of(player):
                raise Refusal("GAME_STARTED", "too_late_to_leave", game_id=game_id)
            seating.leave(change, player)

        await self._games.change(game_id, leave)

    async def leave_all(self, player: str) -> None:
        moderator = await self._departures.banned_by(player)
        by = None if moderator is None else author_of(moderator)
        for game_id in await lists.unfinished_games(self._store, player):
            with suppress(Unreadable):
                await self._games.change(game_id, partial(seating.leave, player=player, by=by))
