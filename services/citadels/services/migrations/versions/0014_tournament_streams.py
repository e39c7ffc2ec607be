"""Tournaments' events move into the event store, and their due times become jobs.

A private one's invite code was derived from the server's key. It is stored now, so it can change.
"""

import base64
import hmac
import json

from alembic import op
from sqlalchemy import text

revision = "0014"
down_revision = "0013"

STREAMS = """
INSERT INTO events (game_id, revision, format, at, payload)
SELECT 'tournament:' || tournament_id, revision, 1,
       timestamptz 'epoch' + at_ms * interval '1 millisecond', payload
FROM tournament_events;
INSERT INTO games (game_id, revision) SELECT 'tournament:' || id, revision FROM tournaments;
INSERT INTO jobs (kind, key, payload, run_at)
SELECT 'tournament', id, 'null', now() FROM tournaments WHERE due_ms IS NOT NULL;

DELETE FROM tournament_members AS member USING tournament_events AS event
WHERE event.tournament_id = member.tournament_id
    AND payload @> jsonb_build_object('removed', true, 'player', player_id);
DROP TABLE tournament_events;
ALTER TABLE tournaments DROP COLUMN due_ms, ADD COLUMN code text NOT NULL DEFAULT '';
"""


def upgrade() -> None:
    op.execute(STREAMS)
    connection = op.get_bind()
    private = connection.execute(
        text("SELECT id, secret FROM tournaments, server_key WHERE private")
    )
    for tournament_id, key in private.all():
        digest = hmac.digest(key, json.dumps(["tournament code", tournament_id]).encode(), "sha256")
        connection.execute(
            text("UPDATE tournaments SET code = :code WHERE id = :id"),
            {"id": tournament_id, "code": base64.b32encode(digest[:10]).decode().lower()},
        )
