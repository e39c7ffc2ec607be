"""Many results, put straight into the feed, since playing them would take minutes."""

import secrets
import time
from collections.abc import Sequence

import psycopg

from citadels import engine
from citadels.services.games import feed_format
from citadels.tables.events import Options
from citadels.tables.result import Placing, TableResult
from citadels.tables.table import Occupant, Outline

_BEHIND = """
SELECT EXISTS (SELECT 1 FROM outbox) OR EXISTS (SELECT 1 FROM jobs WHERE kind = 'ratings')
    OR (SELECT 2 * position FROM feed_head) >
       (SELECT coalesce(sum(position), 0) FROM checkpoints WHERE name IN ('ratings', 'profiles'))
"""


def enter(
    url: str,
    *games: Sequence[Occupant | str],
    days_ago: int = 0,
    rated: bool = True,
    private: bool = False,
) -> list[str]:
    """Each game is its seats, or their players' ids, from the winner down. Returns their ids."""
    rows = []
    for number, seats in enumerate(games):
        at = round((time.time() - days_ago * 86_400) * 1000)
        outline = Outline(
            "ended",
            engine.Setup(seats=len(seats)),
            Options(time_limit=60_000, private=private),
            tuple(Occupant(seat) if isinstance(seat, str) else seat for seat in seats),
            host="",
            created_at=at,
            seed_hash="",
            ended_at=at,
            end_reason="finished",
            result=TableResult(
                tuple(Placing(30 - n, n + 1) for n in range(len(seats))), "played_out", 8
            ),
            rated=rated,
        )
        picks = "king", "king", ("thief", "merchant", "bishop")[number % 3]
        payload = feed_format.encode(outline, (picks,) * len(seats))
        rows.append((secrets.token_hex(8), at, payload.decode()))
    with psycopg.connect(url) as connection:
        insert = "INSERT INTO outbox VALUES (%s, 'ended', %s, 1, 0, %s)"
        connection.cursor().executemany(insert, rows)
    return [game_id for game_id, *_ in rows]


def all_counted(url: str) -> bool:
    """Whether ratings and profiles have followed every result and void."""
    with psycopg.connect(url) as connection:
        return connection.execute(_BEHIND).fetchall() == [(False,)]
