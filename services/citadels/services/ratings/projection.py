"""Ratings as a projection of the feed.

It reads only the feed and the voids with their authors, so a rebuild gives the same rows.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from citadels.competition.ratings import Finish, rate
from citadels.eventstore import Entry, Projection
from citadels.services.games.milestones import GameMilestone, SeatResult
from citadels.services.players.schema import acts
from citadels.services.ratings.records import Point, Record, entrant_of
from citadels.services.ratings.rows import read_records, save_records
from citadels.services.ratings.schema import changes, history, insert_all, ratings, voids
from citadels.tables.table import Outline

_GAMES_AT_ONCE = 50  # a node serves nobody while it works these out
_AUTHOR = (
    select(acts.c.author_id)
    .where(acts.c.player_id == voids.c.id, acts.c.kind == "void_player")
    .order_by(acts.c.id.desc())
    .limit(1)
    .scalar_subquery()
)


class _Void(NamedTuple):
    at: int
    author: str | None  # of a player's void


def _apply(connection: Connection, entries: Sequence[Entry]) -> None:
    ends = [GameMilestone.of(entry) for entry in entries if entry.kind == "ended"]
    games = [end for end in ends if end.outline.rated and end.outline.result]
    for first in range(0, len(games), _GAMES_AT_ONCE):
        _rate(connection, games[first : first + _GAMES_AT_ONCE])


def _rate(connection: Connection, games: Sequence[GameMilestone]) -> None:
    entrants = {entrant_of(seat.player, seat.bot) for game in games for seat in game.outline.seats}
    records = read_records(connection, entrants)
    void = void_games({game.game_id: game.outline for game in games}, connection)
    points: list[Point] = []
    moved = [
        {
            "game_id": game.game_id,
            "seats": [] if game.game_id in void else _count(game, records, points),
        }
        for game in games
    ]
    save_records(connection, records)
    connection.execute(insert_all(history, [point._asdict() for point in points]))
    connection.execute(insert_all(changes, moved).on_conflict_do_nothing())


def void_games(games: Mapping[str, Outline], connection: Connection) -> set[str]:
    players = {seat.player for outline in games.values() for seat in outline.seats}
    named = voids.c.id.in_([*players, *games])
    found = connection.execute(select(voids, _AUTHOR.label("author")).where(named))
    voided = {(kind, one): _Void(at, author) for kind, one, at, author in found}
    return {game_id for game_id, outline in games.items() if _is_void(game_id, outline, voided)}


def _is_void(game_id: str, outline: Outline, voided: dict[tuple[str, str], _Void]) -> bool:
    """A player's void leaves out its author's own games, or a moderator could undo a loss."""
    of_players = (voided.get(("player", seat.player)) for seat in outline.seats)
    return ("game", game_id) in voided or any(
        one and outline.created_at <= one.at and not outline.seat_of(one.author or "")
        for one in of_players
    )


def _count(
    game: GameMilestone, records: dict[str, Record], points: list[Point]
) -> list[tuple[float, float]]:
    """Adds a game to the records and points, and returns each seat's rating and its change."""
    results = game.results
    careers = rate(
        {seat.player: records[seat.player].career for seat in results if seat.player},
        [*map(_finish, results)],
    )
    shown = (None, None) if game.outline.options.private else (game.game_id, game.at)
    moved = []
    for seat in results:
        entrant = entrant_of(seat.player, seat.bot)
        was = records[entrant]
        career = careers.get(entrant, was.career)
        now = records[entrant] = was.after(career, seat.characters, game.at, won=seat.place == 1)
        before, after = was.rating_of(entrant), now.rating_of(entrant)
        moved.append((before.value, round(after.value - before.value, 3)))
        if seat.player:
            points.append(Point(entrant, now.games, *after, *shown))
    return moved


def _finish(seat: SeatResult) -> Finish:
    if seat.forfeit is None:
        return Finish(seat.player, seat.place, seat.bot)
    # A removal counts as an early forfeit, so that an organiser gains nothing by removing a rival.
    forfeit_round = 0 if seat.forfeit.cause == "removed" else seat.forfeit.round
    return Finish(seat.player, seat.place, forfeit_round=forfeit_round)


def _reset(connection: Connection) -> None:
    for table in ratings, history, changes:
        connection.execute(delete(table))  # TRUNCATE would make readers wait for a rebuild's end


RATINGS = Projection("ratings", _apply, _reset)
