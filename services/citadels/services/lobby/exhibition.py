"""A game of bots that is always on, so that a new server has something to watch."""

from functools import partial

from msgspec.structs import replace

from citadels import engine
from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.games.creation import Creation, seeded
from citadels.tables import seating

CHECK_SECONDS = 3


async def keep_exhibition(store: EventStore, creation: Creation) -> None:
    """Starts one unless one is running. Its id follows from the last one's, so nodes agree."""
    ended = await store.listed(lists.PAST_EXHIBITIONS, None, 1)
    if await store.count(lists.EXHIBITION):
        return
    created = replace(seeded(), setup=engine.check(engine.Setup(seats=5, random=True)))
    tables = creation.lay(created, partial(seating.start, host="", fill_with_bots=True))
    await creation.store(
        creation.derive_id("exhibition", ended[0].game_id if ended else ""), tables
    )
