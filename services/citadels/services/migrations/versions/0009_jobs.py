"""The queue of jobs, which also takes over the bans and erasures that were under way."""

from alembic import op

revision = "0009"
down_revision = "0008"

JOBS = """
CREATE TABLE jobs (
    kind     text COLLATE "C" NOT NULL,
    key      text COLLATE "C" NOT NULL,
    payload  jsonb            NOT NULL,
    run_at   timestamptz      NOT NULL,
    holder   text             NOT NULL DEFAULT '',
    again_at timestamptz,
    failures integer          NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, key)
) WITH (autovacuum_vacuum_scale_factor = 0.01);
CREATE INDEX jobs_due ON jobs (kind, run_at);

INSERT INTO jobs (kind, key, payload, run_at)
SELECT DISTINCT CASE WHEN id IS NULL THEN 'erasure' ELSE 'ban' END,
       player_id, to_jsonb(player_id), now()
FROM departures LEFT JOIN players ON id = player_id;
DROP TABLE departures;
"""


def upgrade() -> None:
    op.execute(JOBS)
