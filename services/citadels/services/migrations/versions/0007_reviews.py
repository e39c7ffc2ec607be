"""Reviews of ended games, and who is working on those that are not finished."""

from alembic import op

revision = "0007"
down_revision = "0006"

REVIEWS = """
CREATE TABLE reviews (
    game_id       text COLLATE "C" NOT NULL,
    version       text COLLATE "C" NOT NULL,
    moments       text[]           NOT NULL DEFAULT '{}',
    holder        text             NOT NULL DEFAULT '',
    held_until_ms bigint           NOT NULL DEFAULT 0,
    attempts      integer          NOT NULL DEFAULT 0,
    PRIMARY KEY (game_id, version)
)
"""


def upgrade() -> None:
    op.execute(REVIEWS)
