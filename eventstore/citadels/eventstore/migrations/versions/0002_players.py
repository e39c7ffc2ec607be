"""What a service keeps beside its events: players, invite codes and the nodes' shared key."""

from alembic import op

revision = "0002"
down_revision = "0001"

TABLES = """
CREATE TABLE players (
    id         text COLLATE "C" PRIMARY KEY,
    name       text        NOT NULL,
    token_hash bytea       NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE invites (
    game_id text COLLATE "C" PRIMARY KEY,
    code    text COLLATE "C" NOT NULL UNIQUE
);

CREATE TABLE server_key (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    secret   bytea NOT NULL
);
"""


def upgrade() -> None:
    op.execute(TABLES)
