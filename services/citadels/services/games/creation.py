"""New games: their ids and seeds, and the limits on making and joining them."""

import base64
import hashlib
import hmac
import json
import secrets
from functools import partial
from time import thread_time

from msgspec.structs import replace

from citadels import engine
from citadels.eventstore import EventStore
from citadels.services.games.charges import Charges
from citadels.services.games.invite_codes import InviteCodes
from citadels.services.games.live import LiveGame
from citadels.services.games.quotas import Quotas
from citadels.services.games.registry import Command, Games
from citadels.services.players.caller import Caller
from citadels.services.runtime.fairness import note_step
from citadels.services.runtime.limits import CREATIONS, KILOBYTES
from citadels.services.runtime.rates import Meter
from citadels.services.runtime.server_key import ServerKey
from citadels.tables.change import Change
from citadels.tables.events import Created, encode
from citadels.tables.rated import check_rated
from citadels.tables.table import Outline, Table, evolve

GAME_KILOBYTES = 50  # about what the events of a whole game take


class Creation:
    def __init__(
        self,
        games: Games,
        store: EventStore,
        codes: InviteCodes,
        quotas: Quotas,
        charges: Charges,
        meter: Meter,
        key: ServerKey,
    ) -> None:
        self._games = games
        self._feed = store.feed
        self._codes = codes
        self._quotas = quotas
        self._charges = charges
        self._meter = meter
        self._key = key

    def derive_id(self, *parts: str) -> str:
        """An id that the same parts give again on any node, and that nobody else can work out."""
        digest = hmac.digest(self._key, json.dumps(parts).encode(), "sha256")
        return base64.b32encode(digest[:10]).decode().lower()

    def requested_id(self, player: str, request_id: str, *call: str) -> str:
        return self.derive_id("request", player, request_id or secrets.token_hex(), *call)

    async def host(self, game_id: str, caller: Caller, created: Created, seat: Command) -> LiveGame:
        """Makes the caller's table and seats them, unless a game has that id already."""
        while True:
            has_ended = await self._feed.entries_of([game_id], "ended")
            if await self._games.is_stored(game_id):
                return await self._games.get(game_id)
            if not has_ended:
                hosted = replace(created, host=caller.player)
                return await self.open(game_id, caller.player, caller, hosted, seat)
            # A pruned game keeps its id, by which ratings, voids and reports still know it.
            game_id = self.derive_id("pruned", game_id)

    async def open(
        self, game_id: str, player: str, caller: Caller | None, created: Created, seat: Command
    ) -> LiveGame:
        """Makes a table for a player, and charges it to the caller if a call asked for it."""
        tables = self.lay(created, seat)

        async def store() -> LiveGame:
            if caller:
                caller.check(KILOBYTES)
                await self._charges.add_game(game_id, caller.party)
                self._meter.charge(KILOBYTES, caller.party, _kilobytes(tables))
            return await self.store(game_id, tables)

        if caller:
            caller.spend(CREATIONS)
        return await self._quotas.enter(game_id, player, store)

    async def seat(self, game: LiveGame, player: str, command: Command) -> Outline:
        """Runs a command that may seat the player, if they have room for another game."""
        change = partial(self._games.change, game.id, command)
        if player in game.table.outline.members:
            return (await change()).table.outline
        return (await self._quotas.enter(game.id, player, change)).table.outline

    def lay(self, created: Created, seat: Command) -> list[Table]:
        """A new game's first events: its creation, and those of `seat`. Nothing is stored."""
        began = thread_time()
        check_rated(created)
        first = evolve(None, created, self._games.now())
        change = Change(first, first.at)
        seat(change)
        note_step(began)
        return [first, *change.added]

    async def store(self, game_id: str, tables: list[Table]) -> LiveGame:
        """Stores a game's first events, under no limit. If the id is taken, returns that game."""
        if tournament := tables[0].created.tournament:
            self._meter.charge(KILOBYTES, await self._charges.payer(tournament), _kilobytes(tables))
        if tables[0].outline.options.private:
            await self._codes.issue(game_id)  # first, so that no crash leaves a game without one
        return await self._games.create(game_id, tables)


def _kilobytes(tables: list[Table]) -> float:
    return GAME_KILOBYTES + len(encode(tables[0].created)) / 1000


def seeded(chosen: str = "") -> Created:
    """A first event that has only its seed."""
    seed = hashlib.sha256(chosen.encode()).digest() if chosen else secrets.token_bytes(32)
    return Created(seed.hex(), engine.seed_hash(seed).hex(), chosen_seed=bool(chosen))
