"""The tables of ratings. The work of each query is bounded by what it returns."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Row, bindparam, text
from sqlalchemy.dialects.postgresql import JSONB

from citadels.competition.ratings import Rating
from citadels.eventstore import Database
from citadels.services.ratings.records import BOT, CharacterRecord, Point, Record

_RECORDS = text("SELECT * FROM ratings WHERE id = ANY (:ids)")
_RATINGS = text("SELECT id, rating, deviation FROM ratings WHERE id = ANY (:ids)")
_POINTS = text("""
    SELECT * FROM rating_history
    WHERE id = :id AND number = ANY (CAST(:numbers AS integer[])) ORDER BY number
""")
# A subquery for each row, since the planner may answer a join by reading every player.
_LEADERS = text("""
    SELECT id, rating, deviation, games, wins, '{}'::jsonb AS characters FROM ratings
    WHERE NOT provisional AND (rating, id) < (:rating, :id)
        AND coalesce((SELECT NOT banned FROM players WHERE players.id = ratings.id),
                     starts_with(id, :bot))
    ORDER BY rating DESC, id DESC LIMIT :limit
""")
_SAVE_RECORDS = text("""
    INSERT INTO ratings SELECT * FROM jsonb_populate_recordset(NULL::ratings, :rows)
    ON CONFLICT (id) DO UPDATE SET
        rating = excluded.rating, deviation = excluded.deviation,
        provisional = excluded.provisional, games = excluded.games, wins = excluded.wins,
        characters = excluded.characters
""").bindparams(bindparam("rows", type_=JSONB))
_ADD_POINTS = text("""
    INSERT INTO rating_history SELECT * FROM jsonb_populate_recordset(NULL::rating_history, :rows)
""").bindparams(bindparam("rows", type_=JSONB))


class RatingRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def ratings(self, entrants: Collection[str]) -> dict[str, Rating]:
        """The rating of every one of them, in one query."""
        rows = await self._database.execute(_RATINGS, {"ids": list(entrants)})
        found = {row.id: Rating(row.rating, row.deviation) for row in rows}
        return dict.fromkeys(entrants, Rating()) | found

    async def ratings_of(self, players: Collection[str]) -> dict[str, float]:
        """The same as plain numbers, for other features."""
        return {player: rating.value for player, rating in (await self.ratings(players)).items()}

    async def record(self, entrant: str) -> Record:
        rows = await self._database.execute(_RECORDS, {"ids": [entrant]})
        return _record(rows[0]) if rows else Record()

    async def points(self, entrant: str, numbers: Collection[int]) -> list[Point]:
        rows = await self._database.execute(_POINTS, {"id": entrant, "numbers": list(numbers)})
        return [
            Point(row.number, Rating(row.rating, row.deviation), row.game_id, row.at_ms)
            for row in rows
        ]

    async def leaders(self, below: tuple[float, str], limit: int) -> dict[str, Record]:
        """The leaderboard after this rating and entrant, in order, with no characters."""
        values = {"rating": below[0], "id": below[1], "bot": BOT, "limit": limit}
        return {row.id: _record(row) for row in await self._database.execute(_LEADERS, values)}


def read_records(connection: Connection, entrants: Collection[str]) -> dict[str, Record]:
    """The record of every one of them."""
    rows = connection.execute(_RECORDS, {"ids": list(entrants)})
    return dict.fromkeys(entrants, Record()) | {row.id: _record(row) for row in rows}


def save(
    connection: Connection, records: Mapping[str, Record], points: Iterable[tuple[str, Point]]
) -> None:
    record_rows = [
        {
            **_rating_columns(entrant, record.rating),
            "provisional": record.provisional,
            "games": record.games,
            "wins": record.wins,
            "characters": record.characters,
        }
        for entrant, record in records.items()
        if record.games
    ]
    point_rows = [
        {**_rating_columns(entrant, rating), "number": number, "game_id": game_id, "at_ms": at}
        for entrant, (number, rating, game_id, at) in points
    ]
    connection.execute(_SAVE_RECORDS, {"rows": record_rows})
    connection.execute(_ADD_POINTS, {"rows": point_rows})


def delete_all(connection: Connection) -> None:
    # TRUNCATE would make readers wait for the end of a rebuild.
    connection.execute(text("DELETE FROM ratings"))
    connection.execute(text("DELETE FROM rating_history"))


def _rating_columns(entrant: str, rating: Rating) -> dict[str, object]:
    return {"id": entrant, "rating": rating.value, "deviation": rating.deviation}


def _record(row: Row[*tuple[Any, ...]]) -> Record:
    characters = {name: CharacterRecord(*counts) for name, counts in row.characters.items()}
    return Record(Rating(row.rating, row.deviation), row.games, row.wins, characters)
