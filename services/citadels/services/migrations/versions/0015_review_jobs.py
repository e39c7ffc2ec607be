"""Reviews are worked out by jobs, so their rows name no holder."""

from alembic import op

revision = "0015"
down_revision = "0014"

REVIEWS = """
ALTER TABLE reviews
    DROP holder,
    DROP held_until_ms,
    DROP attempts,
    ADD failures  integer     NOT NULL DEFAULT 0,
    ADD failed_at timestamptz NOT NULL DEFAULT 'epoch'
"""


def upgrade() -> None:
    op.execute(REVIEWS)
