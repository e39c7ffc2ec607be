"""The log of backups and of the database's size."""

from alembic import op

revision = "0017"
down_revision = "0016"

UPKEEP = """
CREATE TABLE upkeep_log (
    kind  text COLLATE "C" NOT NULL,
    at    timestamptz      NOT NULL DEFAULT clock_timestamp(),
    bytes bigint           NOT NULL,
    PRIMARY KEY (kind, at)
);
"""


def upgrade() -> None:
    op.execute(UPKEEP)
