"""When a search for a game began, and whether it is over."""

from alembic import op

revision = "0013"
down_revision = "0012"

SEEKS = """
ALTER TABLE seeks
    ADD began_at  bigint  NOT NULL DEFAULT 0,
    ADD seated_at bigint  NOT NULL DEFAULT 0,
    ADD matched   boolean NOT NULL DEFAULT false;
UPDATE seeks SET matched = true
WHERE game_id NOT IN (SELECT game_id FROM listings WHERE label = 'seeking');
"""


def upgrade() -> None:
    op.execute(SEEKS)
