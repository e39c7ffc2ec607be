"""Ratings by a new model, with voids, and the tallies of all finished games.

The old ratings go with their checkpoint, so the feed is folded again from its start.
"""

from alembic import op

revision = "0012"
down_revision = "0011"

RATINGS = """
DELETE FROM checkpoints WHERE name = 'ratings';
DELETE FROM rating_history;
DROP TABLE ratings;
CREATE TABLE ratings (
    id        text COLLATE "C" PRIMARY KEY,
    record    jsonb  NOT NULL,
    cautious  float8,
    played_ms bigint NOT NULL
);
CREATE INDEX ratings_leaderboard ON ratings (cautious, id) WHERE cautious IS NOT NULL;

CREATE TABLE rating_changes (game_id text COLLATE "C" PRIMARY KEY, seats jsonb NOT NULL);

CREATE TABLE voids (
    kind  text             NOT NULL,
    id    text COLLATE "C" NOT NULL,
    at_ms bigint           NOT NULL,
    PRIMARY KEY (id, kind)
);
"""

PROFILES = """
CREATE TABLE tallies (
    id      text COLLATE "C" NOT NULL,
    witness text COLLATE "C" NOT NULL,
    seats   integer          NOT NULL,
    games   integer          NOT NULL,
    wins    integer          NOT NULL,
    PRIMARY KEY (id, witness, seats)
);

CREATE TABLE rivalries (
    id           text COLLATE "C" NOT NULL,
    opponent     text COLLATE "C" NOT NULL,
    private      boolean          NOT NULL,
    games        integer          NOT NULL,
    ahead        integer          NOT NULL,
    behind       integer          NOT NULL,
    last_game_id text COLLATE "C" NOT NULL,
    last_ms      bigint           NOT NULL,
    PRIMARY KEY (id, opponent, private)
);
"""


def upgrade() -> None:
    op.execute(RATINGS)
    op.execute(PROFILES)
