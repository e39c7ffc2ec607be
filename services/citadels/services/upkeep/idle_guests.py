"""Erases old guests who never played.

Such a guest loses only a name: they are on no list of games, and no table has a row of theirs to
export, apart from their token.
"""

from sqlalchemy import ColumnElement, or_, select

from citadels.eventstore import Database, milliseconds
from citadels.eventstore.schema import listings
from citadels.services.games import lists
from citadels.services.players.departures import Departures
from citadels.services.players.schema import MARKS, devices, players
from citadels.services.runtime.schema import exports

_BATCH = 200


async def prune_guests(database: Database, departures: Departures, before: int) -> int:
    """Takes those who came before that time, and says how many."""
    marked = or_(*(players.c[mark] for mark in MARKS if mark != "program"))
    guests = select(players.c.id).where(
        players.c.username == "", ~marked, milliseconds(players.c.created_at) < before
    )
    after, pruned = "", 0
    while page := await database.execute(
        guests.where(players.c.id > after).order_by(players.c.id).limit(_BATCH)
    ):
        for (after,) in page:
            # Asked again, as they may have registered since the page was read.
            if await database.execute(guests.where(players.c.id == after, ~_has_more(after))):
                await departures.erase(after)
                pruned += 1
    return pruned


def _has_more(player: str) -> ColumnElement[bool]:
    rows = [query for table, query in exports(player) if table not in (players.name, devices.name)]
    rows.append(select(listings).where(listings.c.label.in_(lists.concerning(player))))
    return or_(*(query.exists() for query in rows))
