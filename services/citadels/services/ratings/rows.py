"""The stored ratings. The work of each query is bounded by what it returns."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, Select, or_, select, tuple_

from citadels.competition.ratings import Rating
from citadels.eventstore import Database
from citadels.services.players.schema import players
from citadels.services.ratings.records import BOT, Point, Record
from citadels.services.ratings.schema import history, insert_all, ratings

# A subquery for each row, since the planner may answer a join by reading every player.
_IN_GOOD_STANDING = (
    select(~players.c.banned & or_(players.c.username != "", players.c.program))
    .where(players.c.id == ratings.c.id)
    .scalar_subquery()
)


class RatingRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def records(self, entrants: Collection[str]) -> dict[str, Record]:
        return await self._database.run(lambda connection: read_records(connection, entrants))

    async def ratings(self, entrants: Collection[str]) -> dict[str, Rating]:
        records = await self.records(entrants)
        return {entrant: record.rating_of(entrant) for entrant, record in records.items()}

    async def ratings_of(self, players: Collection[str]) -> dict[str, float]:
        """The same as plain numbers, for other features."""
        return {player: rating.value for player, rating in (await self.ratings(players)).items()}

    async def points(self, player: str, numbers: Collection[int]) -> list[Point]:
        own = select(history).where(history.c.id == player, history.c.number.in_(numbers))
        return [Point(*row) for row in await self._database.execute(own.order_by(history.c.number))]

    async def leaders(self, below: tuple[float, str], since: int, limit: int) -> dict[str, Record]:
        """The ranked players who have played since that time, after this cautious rating and id."""
        page = (
            _records(tuple_(ratings.c.cautious, ratings.c.id) < below)
            .where(ratings.c.cautious.is_not(None), ratings.c.played_ms > since, _IN_GOOD_STANDING)
            .order_by(ratings.c.cautious.desc(), ratings.c.id.desc())
        )
        return _by_id(await self._database.execute(page.limit(limit)))


def read_records(connection: Connection, entrants: Collection[str]) -> dict[str, Record]:
    """The record of every one of them."""
    rows = connection.execute(_records(ratings.c.id.in_(entrants)))
    return dict.fromkeys(entrants, Record()) | _by_id(rows)


def save_records(connection: Connection, records: Mapping[str, Record]) -> None:
    rows = [
        {
            "id": entrant,
            "record": msgspec.to_builtins(record),
            "cautious": None
            if entrant.startswith(BOT) or record.career.provisional
            else record.career.rating.cautious,
            "played_ms": record.played_at,
        }
        for entrant, record in records.items()
        if record.games
    ]
    new = insert_all(ratings, rows)
    connection.execute(new.on_conflict_do_update(index_elements=["id"], set_=dict(new.excluded)))


def _records(condition: Any) -> Select[str, Any]:
    return select(ratings.c.id, ratings.c.record).where(condition)


def _by_id(rows: Iterable[Row[*tuple[Any, ...]]]) -> dict[str, Record]:
    return {entrant: msgspec.convert(record, Record) for entrant, record in rows}
