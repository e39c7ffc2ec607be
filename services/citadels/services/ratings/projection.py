"""Ratings as a projection of the feed.

It reads nothing but the feed, not even who has been erased, so a rebuild gives the same rows.
"""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from citadels.competition.ratings import Finish, final_places, rate
from citadels.eventstore import Entry, Projection
from citadels.services.games.milestones import Milestone
from citadels.services.ratings import rows
from citadels.services.ratings.records import Point, Record, entrant_of


def _apply(connection: Connection, entries: Sequence[Entry]) -> None:
    ends = [Milestone.of(entry) for entry in entries if entry.kind == "ended"]
    games = [end for end in ends if end.outline.rated and end.outline.end_reason == "finished"]
    if games:
        entrants = {entrant_of(seat.player, seat.bot) for game in games for seat in game.results}
        records = rows.read_records(connection, entrants)
        points = [point for game in games for point in _count(game, records)]
        rows.save(connection, records, points)


def _count(game: Milestone, records: dict[str, Record]) -> Iterator[tuple[str, Point]]:
    """Adds a game to the records, and yields each seat's entrant with its new point."""
    results = game.results
    seats = [
        Finish(entrant_of(one.player, one.bot), one.place, bool(one.forfeit)) for one in results
    ]
    ratings = rate({seat.entrant: records[seat.entrant].rating for seat in seats}, seats)
    if not ratings:
        return
    shown = (None, None) if game.outline.options.private else (game.game_id, game.at)
    for (entrant, *_), place, result in zip(seats, final_places(seats), results, strict=True):
        record = records[entrant].after(ratings[entrant], result.characters, won=place == 1)
        records[entrant] = record
        yield entrant, Point(record.games, record.rating, *shown)


RATINGS = Projection("ratings", _apply, rows.delete_all)
