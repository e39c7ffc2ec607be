"""Results of all finished games, rated or not: by number of seats, and against each opponent.

It is a projection of the feed. A private game is counted only for those who sat in it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, delete, func, or_, select
from sqlalchemy.dialects.postgresql import aggregate_order_by

from citadels.eventstore import Database, Entry, Projection
from citadels.services.games.milestones import GameMilestone
from citadels.services.ratings.records import entrant_of
from citadels.services.ratings.schema import insert_all, rivalries, tallies

_MOST_OPPONENTS = 50


class PlayTally(NamedTuple):
    seats: int
    games: int
    wins: int


class Rivalry(NamedTuple):
    opponent: str
    games: int
    ahead: int
    behind: int
    last_game_id: str


class Tallies:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def by_seats(self, entrant: str, viewer: str) -> list[PlayTally]:
        query = (
            select(tallies.c.seats, func.sum(tallies.c.games), func.sum(tallies.c.wins))
            .where(tallies.c.id == entrant, tallies.c.witness.in_({"", viewer}))
            .group_by(tallies.c.seats)
            .order_by(tallies.c.seats)
        )
        return [PlayTally(*row) for row in await self._database.execute(query)]

    async def opponents(self, player: str, viewer: str) -> list[Rivalry]:
        """The most frequent first, and always the viewer. Only the two see their private games."""
        pair = rivalries.c
        games = func.sum(pair.games)
        last = func.array_agg(aggregate_order_by(pair.last_game_id, pair.last_ms.desc()))[1]
        query = (
            select(pair.opponent, games, func.sum(pair.ahead), func.sum(pair.behind), last)
            .where(
                pair.id == player, or_(~pair.private, pair.id == viewer, pair.opponent == viewer)
            )
            .group_by(pair.opponent)
            .order_by(pair.opponent != viewer, games.desc(), func.max(pair.last_ms).desc())
            .limit(_MOST_OPPONENTS)
        )
        return [Rivalry(*row) for row in await self._database.execute(query)]


def _apply(connection: Connection, entries: Sequence[Entry]) -> None:
    by_seats: defaultdict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    by_pair: defaultdict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    last: dict[tuple[Any, ...], dict[str, Any]] = {}
    for game in (GameMilestone.of(entry) for entry in entries if entry.kind == "ended"):
        results = game.results if game.outline.imported_at is None else []
        people, private = [seat for seat in results if seat.player], game.outline.options.private
        for witness in [seat.player for seat in people] if private else [""]:
            for seat in results:
                key = entrant_of(seat.player, seat.bot), witness, len(results)
                by_seats[key].update(games=1, wins=int(seat.place == 1))
        for own, other in permutations(people, 2):
            pair, lead = (own.player, other.player, private), other.place - own.place
            by_pair[pair].update(games=1, ahead=int(lead > 0), behind=int(lead < 0))
            last[pair] = {"last_game_id": game.game_id, "last_ms": game.at}
    _add(connection, tallies, by_seats, {})
    _add(connection, rivalries, by_pair, last)


def _add(
    connection: Connection,
    table: Table,
    counts: dict[tuple[Any, ...], Counter[str]],
    latest: dict[tuple[Any, ...], dict[str, Any]],
) -> None:
    """Adds to the rows that a table's first three columns name. `latest` is not summed."""
    if not counts:
        return
    keys, first = table.c.keys()[:3], next(iter(counts))
    rows = [
        {**dict(zip(keys, key, strict=True)), **own, **latest.get(key, {})}
        for key, own in counts.items()
    ]
    new = insert_all(table, rows)
    sums = {name: table.c[name] + new.excluded[name] for name in counts[first]}
    others = {name: new.excluded[name] for name in latest.get(first, {})}
    connection.execute(new.on_conflict_do_update(index_elements=keys, set_=sums | others))


def _reset(connection: Connection) -> None:
    for table in tallies, rivalries:
        connection.execute(delete(table))


PROFILES = Projection("profiles", _apply, _reset)
