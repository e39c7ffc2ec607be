"""Every token in `devices`; usernames by key and by look; a new key for the server."""

from alembic import op

from citadels.services.migrations import ask_for_step

revision = "0016"
down_revision = "0015"

DEVICES = """
ALTER TABLE devices ADD family uuid NOT NULL DEFAULT gen_random_uuid();
INSERT INTO devices (token_hash, player_id, signed_in_at)
SELECT token_hash, id, created_at FROM players;
ALTER TABLE players DROP token_hash;
"""

USERNAMES = """
ALTER TABLE players ADD username_looks text[];
CREATE INDEX players_looks ON players USING gin (username_looks) WHERE username_looks IS NOT NULL;
UPDATE players SET username_key = NULL WHERE username_key IS NOT NULL;

CREATE TABLE former_players (
    id             text COLLATE "C" PRIMARY KEY,
    username_key   text COLLATE "C",
    username_looks text[]
);

CREATE TABLE old_passwords (
    player_id     text COLLATE "C" PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    password_hash text        NOT NULL,
    at            timestamptz NOT NULL DEFAULT now()
);
"""


def upgrade() -> None:
    op.execute(DEVICES)
    op.execute(USERNAMES)
    # Old events hold addresses hashed with this key. The first node to start makes another.
    op.execute("DELETE FROM server_key")
    ask_for_step("usernames", "SELECT id FROM players WHERE username <> ''")
