"""Many stored games, made quickly: copies of one that was played."""

import secrets
from dataclasses import replace

from benchmarks.matches import Match
from benchmarks.rig import Rig

_COPY = """
WITH original AS (SELECT %s::text AS game_id),
copies AS (SELECT * FROM unnest(%s::text[]) WITH ORDINALITY AS copy (id, n)),
new_events AS (
    INSERT INTO events (game_id, revision, format, at, payload)
    SELECT id, revision, format, at, payload FROM copies, events NATURAL JOIN original
    ORDER BY revision  -- scattered over many pages, as those of games played at the same time are
),
new_games AS (
    INSERT INTO games (game_id, revision, due_ms)
    SELECT id, revision, due_ms + (random() * 86400000)::int
    FROM copies, games NATURAL JOIN original
)
INSERT INTO listings (game_id, label, sort_key, summary)
SELECT id, label, sort_key - n, summary FROM copies, listings NATURAL JOIN original
"""


def copies(rig: Rig, match: Match, count: int) -> list[Match]:
    """Games that stand where the match does, with its players. No node has them in memory."""
    ids = [secrets.token_hex(8) for _ in range(count)]
    rig.sql(_COPY, match.game_id, ids)
    return [replace(match, game_id=game_id) for game_id in ids]


def tidy(rig: Rig) -> None:
    """Does now what PostgreSQL would do about so many new rows in the middle of a measurement."""
    rig.sql("VACUUM ANALYZE")
    rig.sql("CHECKPOINT")
