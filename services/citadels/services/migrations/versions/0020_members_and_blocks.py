"""Invitations to the site, blocks, warnings, and the end of a mute or a ban."""

from alembic import op

revision = "0020"
down_revision = "0019"

TABLES = """
CREATE TABLE site_invitations (
    code       text COLLATE "C" PRIMARY KEY,
    note       text        NOT NULL,
    uses       integer     NOT NULL,
    used       integer     NOT NULL DEFAULT 0,
    expires_at timestamptz NOT NULL
);

CREATE TABLE blocks (
    player_id  text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    blocked_id text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    at         timestamptz      NOT NULL DEFAULT now(),
    PRIMARY KEY (player_id, blocked_id)
);
CREATE INDEX blocks_blocked ON blocks (blocked_id);

ALTER TABLE players
    ADD muted_until  timestamptz,
    ADD banned_until timestamptz,
    ADD warning      text NOT NULL DEFAULT '';
"""


def upgrade() -> None:
    op.execute(TABLES)
