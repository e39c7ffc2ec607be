"""Deletes games that ended long ago.

Nothing needs such a game's events: its result is in the feed, from which ratings and standings are
worked out, and a fork holds its own history.
"""

from typing import NamedTuple

from citadels.eventstore import Database, EventStore
from citadels.services.games import lists
from citadels.services.games.pruning import delete_games
from citadels.services.runtime.pacing import paced
from citadels.services.runtime.schema import spared_games
from citadels.tables.table import Outline

_BATCH = 200


class Keeping(NamedTuple):
    """Which ended games stay."""

    since: int  # those that ended, or were imported, at this time or later
    rated: bool = False
    tournaments: bool = False

    def keeps(self, game: Outline) -> bool:
        if game.imported_at is not None:
            return game.imported_at >= self.since
        spared = (self.rated and game.rated) or (self.tournaments and bool(game.tournament))
        return spared or (game.ended_at or 0) >= self.since


async def prune_old_games(
    database: Database, store: EventStore, keeping: Keeping, *, dry_run: bool = False
) -> int:
    """Says how many it has deleted, or would."""
    before, pruned = (keeping.since, ""), 0
    spared = await database.run(spared_games)
    while page := await store.listed(lists.ENDED, before, _BATCH):
        old = [
            row.game_id
            async for row in paced(page)
            if row.game_id not in spared and not keeping.keeps(lists.outline_from(row.summary))
        ]
        if old and not dry_run:
            await delete_games(database, store, old)
        pruned += len(old)
        before = page[-1].sort_key, page[-1].game_id
    return pruned
