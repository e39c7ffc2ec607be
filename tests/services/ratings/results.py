"""Many rated results, put straight into the feed, since playing them would take minutes."""

import secrets

import psycopg

from citadels import engine
from citadels.services.games import feed_format
from citadels.tables.events import Options
from citadels.tables.result import Placing, Result
from citadels.tables.table import Outline, Seat
from tests.postgres import sql

RATED = {"rated": True, "time_limit": {"seconds": 60}}
GREEDY, RANDOM = Seat(bot="greedy"), Seat(bot="random")

_BEHIND = """
SELECT EXISTS (SELECT 1 FROM outbox) OR (SELECT position FROM feed_head) >
    coalesce((SELECT position FROM checkpoints WHERE name = 'ratings'), 0)
"""


def enter(url, *games):
    """Each game is its seats, or their players' ids, from the winner down."""
    rows = []
    for number, seats in enumerate(games):
        at = 1_800_000_000_000 + number
        outline = Outline(
            "ended",
            engine.Setup(seats=len(seats)),
            Options(time_limit=60_000),
            tuple(Seat(seat) if isinstance(seat, str) else seat for seat in seats),
            host="",
            created_at=at,
            seed_hash="",
            ended_at=at,
            end_reason="finished",
            result=Result(
                tuple(Placing(30 - n, n + 1) for n in range(len(seats))), "played_out", 8
            ),
            rated=True,
        )
        picks = ["king", "king", ("thief", "merchant", "bishop")[number % 3]]
        payload = feed_format.encode(outline, (picks,) * len(seats))
        rows.append((secrets.token_hex(8), at, payload.decode()))
    with psycopg.connect(url) as connection:
        insert = "INSERT INTO outbox VALUES (%s, 'ended', %s, 1, 0, %s)"
        connection.cursor().executemany(insert, rows)


def all_counted(url):
    return not sql(url, _BEHIND)[0][0]
