"""New games: their ids, their seeds, and the limits on making them."""

import base64
import hashlib
import hmac
import json
import secrets
from collections.abc import Callable

from msgspec.structs import replace

from citadels import engine
from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.games.invite_codes import Invites
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.node.settings import Limits
from citadels.services.players.caller import Caller
from citadels.services.runtime.rates import Rate
from citadels.tables.change import Change
from citadels.tables.events import Created
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table, evolve

_REMATCHES = 10  # one that ends unstarted makes way for another, so many times


class Creation:
    def __init__(
        self, games: Games, store: EventStore, invites: Invites, key: bytes, limits: Limits
    ) -> None:
        self._games = games
        self._store = store
        self._invites = invites
        self._key = key
        self._limits = limits
        self.rate = Rate(limits.creations_per_minute, "new players and games")

    def game_id(self, *parts: str) -> str:
        """An id that the same parts give again on any node, and that nobody else can work out."""
        digest = hmac.digest(self._key, json.dumps(parts).encode(), "sha256")
        return base64.b32encode(digest[:10]).decode().lower()

    def requested_id(self, player: str, request_id: str, *call: str) -> str:
        return self.game_id("request", player, request_id or secrets.token_hex(), *call)

    async def rematch_of(self, game_id: str) -> tuple[str, LiveGame | None]:
        """The id of a game's rematch, and the rematch if there is one yet."""
        for attempt in range(_REMATCHES):
            rematch_id = self.game_id("rematch", game_id, str(attempt))
            rematch = await self._games.find(rematch_id)
            if rematch is None or rematch.table.state is not None or not rematch.table.ended:
                break
        return rematch_id, rematch

    async def host(
        self, game_id: str, caller: Caller, created: Created, seat: Callable[[Change], None]
    ) -> LiveGame:
        """Makes the caller's table and seats it, unless a game has that id already."""
        if game := await self._games.find(game_id):
            return game
        address = self.game_id("address", caller.address)
        tables = self.lay(replace(created, host=caller.player, address=address), seat)
        self.rate.spend(caller.address)
        await self.require_room(caller.player)
        if await self._store.count(lists.of_address(address)) >= self._limits.games_per_address:
            raise _too_many(self._limits.games_per_address, "address")
        return await self.store(game_id, tables)

    def lay(self, created: Created, seat: Callable[[Change], None]) -> list[Table]:
        first = evolve(None, created, self._games.now())
        change = Change(first, first.at)
        seat(change)
        return [first, *change.added]

    async def store(self, game_id: str, tables: list[Table]) -> LiveGame:
        if tables[0].outline.options.private:
            await self._invites.issue(game_id)  # first, so that no crash leaves a game without one
        return await self._games.create(game_id, tables)

    async def require_room(self, player: str) -> None:
        """Refuses a player who is in too many games."""
        games = sum([await self._store.count(label) for label in lists.unfinished_of(player)])
        if games >= self._limits.games_per_player:
            raise _too_many(self._limits.games_per_player, "player")


def seeded(chosen: str = "") -> Created:
    """A first event that has only its seed."""
    seed = hashlib.sha256(chosen.encode()).digest() if chosen else secrets.token_bytes(32)
    return Created(seed.hex(), engine.seed_hash(seed).hex(), chosen_seed=bool(chosen))


def _too_many(limit: int, whose: str) -> Refusal:
    return Refusal(
        "TOO_MANY_GAMES",
        f"The limit is {limit} unfinished games for one {whose}. Finish or cancel one first.",
    )
