"""Tournaments: their events, and the rows by which they are found."""

from alembic import op

revision = "0006"
down_revision = "0005"

# Apart from the games' events, since every stream in that table is taken for a game.
EVENTS = """
CREATE TABLE tournament_events (
    tournament_id text COLLATE "C" NOT NULL,
    revision      integer          NOT NULL,
    at_ms         bigint           NOT NULL,
    payload       jsonb            NOT NULL,
    PRIMARY KEY (tournament_id, revision)
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON tournament_events
    FOR EACH ROW EXECUTE FUNCTION refuse_change();
CREATE TRIGGER never_emptied BEFORE TRUNCATE ON tournament_events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
"""

# The name is in no event, so that it can be erased. The rest is written with each append.
TOURNAMENTS = """
CREATE TABLE tournaments (
    id         text COLLATE "C" PRIMARY KEY,
    name       text             NOT NULL,
    organiser  text COLLATE "C" NOT NULL,
    private    boolean          NOT NULL,
    created_ms bigint           NOT NULL,
    revision   integer          NOT NULL,
    at_ms      bigint           NOT NULL,
    due_ms     bigint,
    state      text             NOT NULL,
    summary    jsonb            NOT NULL
);
CREATE INDEX tournaments_due ON tournaments (due_ms) WHERE due_ms IS NOT NULL;
CREATE INDEX tournaments_public ON tournaments (created_ms, id) WHERE NOT private;

CREATE TABLE tournament_members (
    player_id     text COLLATE "C" NOT NULL,
    tournament_id text COLLATE "C" NOT NULL,
    active        boolean          NOT NULL,
    PRIMARY KEY (player_id, tournament_id)
);
"""


def upgrade() -> None:
    op.execute(EVENTS)
    op.execute(TOURNAMENTS)
