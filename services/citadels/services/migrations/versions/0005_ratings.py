"""Ratings and their history. Both are a projection of the feed."""

from alembic import op

revision = "0005"
down_revision = "0004"

# An id is a player's, or "bot:" and a bot's. An erased player's rows stay, with no name to show.
TABLES = """
CREATE TABLE ratings (
    id          text COLLATE "C" PRIMARY KEY,
    rating      float8  NOT NULL,
    deviation   float8  NOT NULL,
    provisional boolean NOT NULL,
    games       integer NOT NULL,
    wins        integer NOT NULL,
    characters  jsonb   NOT NULL
);
CREATE INDEX ratings_leaderboard ON ratings (rating, id) WHERE NOT provisional;

-- The rating after each game, numbered from 1. A private game has neither an id nor a time.
CREATE TABLE rating_history (
    id        text COLLATE "C" NOT NULL,
    number    integer          NOT NULL,
    rating    float8           NOT NULL,
    deviation float8           NOT NULL,
    game_id   text COLLATE "C",
    at_ms     bigint,
    PRIMARY KEY (id, number)
);
"""


def upgrade() -> None:
    op.execute(TABLES)
