"""Players, invite codes and the nodes' shared key. A database of release 1.0 has them already."""

from alembic import op

revision = "0001"
down_revision = None

TABLES = """
CREATE TABLE IF NOT EXISTS players (
    id         text COLLATE "C" PRIMARY KEY,
    name       text        NOT NULL,
    token_hash bytea       NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE IF NOT EXISTS invites (
    game_id text COLLATE "C" PRIMARY KEY,
    code    text COLLATE "C" NOT NULL UNIQUE
);

CREATE TABLE IF NOT EXISTS server_key (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    secret   bytea NOT NULL
);
"""


def upgrade() -> None:
    op.execute(TABLES)
