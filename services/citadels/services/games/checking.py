"""What `citadels db check` and `db rebuild` do with a game."""

from citadels.eventstore import Database, EventStore
from citadels.services.games import lists
from citadels.services.games.folding import last_table


async def check_game(database: Database, game_id: str, rebuild: bool) -> None:
    store = EventStore(database)
    table = await last_table(store, game_id)
    if table is not None and rebuild:
        # Due at once: the true time depends on the nodes' settings, so they put it right.
        due = None if table.ended else table.at
        await store.reproject(game_id, table.revision, due, lists.listing(table))
