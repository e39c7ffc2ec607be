"""Deleting whole games."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

from citadels.eventstore import Database, EventStore
from citadels.services.runtime.schema import prune_games


class TournamentPruner(Protocol):
    async def prune(self, before: int) -> int:
        """Deletes the tournaments that ended before that time, and says how many."""


async def delete_games(database: Database, store: EventStore, game_ids: Sequence[str]) -> None:
    # The features' rows go first, because no later run finds a game whose events are gone.
    await database.transact(partial(prune_games, game_ids))
    await store.prune(game_ids)
