"""Many stored games, made quickly: copies of one that was played."""

import secrets
from dataclasses import replace

from benchmarks.matches import Match
from benchmarks.rig import Rig

_COPY = """
WITH original AS (SELECT %s::text AS game_id, %s::text AS players),
copies AS (SELECT * FROM unnest(%s::text[]) WITH ORDINALITY AS copy (id, n)),
new_events AS (
    INSERT INTO events (game_id, revision, format, at, payload)
    SELECT id, revision, format, at - interval '1 minute',  -- so that no node takes them for lively
           regexp_replace(payload::text, players, '\\&' || id, 'g')::json
    FROM copies, events NATURAL JOIN original
    ORDER BY revision  -- scattered over many pages, as those of games played at the same time are
),
new_games AS (
    INSERT INTO games (game_id, revision, due_ms)
    SELECT id, revision, due_ms + (random() * 86400000)::int
    FROM copies, games NATURAL JOIN original
),
new_summaries AS (
    INSERT INTO summaries (game_id, summary)
    SELECT id, regexp_replace(summary::text, players, '\\&' || id, 'g')::jsonb
    FROM copies, summaries NATURAL JOIN original
)
INSERT INTO listings (game_id, label, sort_key)
SELECT id, regexp_replace(label, players, '\\&' || id), sort_key - n
FROM copies, listings NATURAL JOIN original
"""
_PLAYER_IDS = """
SELECT string_agg(player_id, '|') FROM devices, unnest(%s::text[]) AS token
WHERE token_hash = sha256(token::bytea)
"""
_COPY_PLAYERS = """
WITH new AS (
    SELECT id || game_id AS id, name, sha256((token || game_id)::bytea) AS hash
    FROM players JOIN devices ON id = player_id,
         unnest(%s::text[]) AS token, unnest(%s::text[]) AS game_id
    WHERE token_hash = sha256(token::bytea)
), named AS (INSERT INTO players (id, name) SELECT id, name FROM new)
INSERT INTO devices (token_hash, player_id) SELECT hash, id FROM new
"""


def copies(rig: Rig, match: Match, count: int) -> list[Match]:
    """Games that stand where the match does, with its players. No node has them in memory."""
    ids = [secrets.token_hex(8) for _ in range(count)]
    rig.sql(_COPY, match.game_id, "nobody", ids)
    return [replace(match, game_id=game_id) for game_id in ids]


def copies_with_own_players(rig: Rig, match: Match, count: int) -> list[Match]:
    """The same, each with new players, whose ids and tokens are the old ones and the game's id."""
    ids, tokens = [secrets.token_hex(8) for _ in range(count)], [p.token for p in match.players]
    rig.sql(_COPY, match.game_id, rig.sql(_PLAYER_IDS, tokens), ids)
    rig.sql(_COPY_PLAYERS, tokens, ids)
    return [
        replace(match, game_id=g, players=[p._replace(token=p.token + g) for p in match.players])
        for g in ids
    ]


def tidy(rig: Rig) -> None:
    """Does now what PostgreSQL would do about so many new rows in the middle of a measurement."""
    rig.sql("VACUUM ANALYZE")
    rig.sql("CHECKPOINT")
