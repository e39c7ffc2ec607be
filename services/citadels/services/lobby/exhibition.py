"""A game of bots for visitors to watch, so that a new server is not empty."""

from functools import partial

from msgspec.structs import replace

from citadels import engine
from citadels.eventstore import Database, EventStore
from citadels.services.games import lists
from citadels.services.games.creation import Creation, seeded
from citadels.services.games.pruning import delete_games
from citadels.services.lobby.settings import LobbySettings
from citadels.services.runtime.parts import Now
from citadels.tables import seating
from citadels.tables.clock import DAY_MS

_BATCH = 100


class Exhibition:
    def __init__(
        self,
        database: Database,
        store: EventStore,
        creation: Creation,
        now: Now,
        settings: LobbySettings,
    ) -> None:
        self._database = database
        self._store = store
        self._creation = creation
        self._now = now
        self._wanted = settings.exhibition

    async def provide(self) -> None:
        """Starts one for somebody who is looking for a game to watch, unless one is running."""
        if not self._wanted:
            return
        ended = await self._store.listed(lists.PAST_EXHIBITIONS, None, 1)
        if await self._store.count(lists.EXHIBITION):
            return
        created = replace(seeded(), setup=engine.check(engine.Setup(seats=5, random=True)))
        tables = self._creation.lay(created, partial(seating.start, host="", fill_with_bots=True))
        # The id follows from the last one, so nodes agree. With the day, no pruned id returns.
        after = ended[0].game_id if ended else "", str(self._now() // DAY_MS)
        await self._creation.store(self._creation.derive_id("exhibition", *after), tables)

    async def prune(self) -> None:
        """Deletes those that began over a day ago. No person made them or played in them."""
        before = self._now() - DAY_MS, ""
        while old := await self._store.listed(lists.PAST_EXHIBITIONS, before, _BATCH):
            await delete_games(self._database, self._store, [row.game_id for row in old])
