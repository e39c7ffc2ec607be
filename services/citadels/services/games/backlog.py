"""Brings up to date the games that release 1.0 stored, or that one of its nodes changes."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from citadels.eventstore import Backlog, Database, EventStore, Milestone
from citadels.services.games import lists, milestones
from citadels.services.games.folding import Unreadable, read_tables
from citadels.services.games.registry import Games
from citadels.tables import clock
from citadels.tables.table import Outline


def backlog_of(database: Database, store: EventStore, timing: clock.Timing) -> Backlog:
    return Backlog(database, store.feed, partial(_relist, store, timing))


async def with_results(games: Games, listed: Mapping[str, Outline]) -> dict[str, Outline]:
    """The same outlines. One that release 1.0 listed last gets its results from its events."""
    outlines = dict(listed)
    for game_id, outline in listed.items():
        if outline.end_reason == "finished" and not outline.result:
            with suppress(Unreadable):
                if game := await games.find(game_id):
                    outlines[game_id] = game.table.outline
    return outlines


async def _relist(store: EventStore, timing: clock.Timing, game_id: str) -> list[Milestone]:
    """Lists the game as this release does, with its results, and returns its milestones."""
    tables = [table async for table in read_tables(store, game_id)]
    if not tables:
        return []
    last = tables[-1]
    await store.reproject(game_id, last.revision, clock.due(last, timing), lists.listing(last))
    return milestones.reached(None, tables)
