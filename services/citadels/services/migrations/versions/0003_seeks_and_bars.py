"""Who is looking for a game, and invite codes that change when a player is barred."""

from alembic import op

revision = "0003"
down_revision = "0002"

SEEKS = """
CREATE TABLE seeks (
    player_id      text COLLATE "C" NOT NULL,
    pool           text COLLATE "C" NOT NULL,
    game_id        text COLLATE "C" NOT NULL,
    request        text COLLATE "C" NOT NULL,
    allow_bots     boolean          NOT NULL,
    ignore_streams boolean          NOT NULL,
    seen_at        bigint           NOT NULL,
    PRIMARY KEY (player_id, pool)
);
CREATE INDEX seeks_seen_at ON seeks (seen_at);
"""


def upgrade() -> None:
    op.execute(SEEKS)
    op.execute("ALTER TABLE invites ADD COLUMN bars integer NOT NULL DEFAULT 0")
