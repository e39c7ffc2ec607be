"""Whom unfinished games are charged to, and what is left of callers' daily allowances."""

from alembic import op

revision = "0011"
down_revision = "0010"

# Unlogged, so they cost no wait for the disk. A crash of PostgreSQL only gives callers more room.
TABLES = """
CREATE UNLOGGED TABLE charges (
    id         text COLLATE "C" PRIMARY KEY,
    address    text COLLATE "C" NOT NULL,
    player     text COLLATE "C" NOT NULL,
    tournament boolean          NOT NULL DEFAULT false,
    at         timestamptz      NOT NULL DEFAULT now()
);
CREATE INDEX charges_address ON charges (address);
CREATE INDEX charges_player ON charges (player);

CREATE UNLOGGED TABLE allowances (
    bucket  text COLLATE "C" PRIMARY KEY,
    full_at timestamptz      NOT NULL
);
"""


def upgrade() -> None:
    op.execute(TABLES)
