"""Recent changes to players, and claims on the limits on games."""

from alembic import op

revision = "0002"
down_revision = "0001"

# A trigger also sees what an operator's command, or a node of an earlier release, changes.
PLAYER_CHANGES = """
CREATE TABLE player_changes (
    id        text COLLATE "C" PRIMARY KEY DEFAULT gen_random_uuid(),
    player_id text COLLATE "C" NOT NULL
);

CREATE FUNCTION note_player_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO player_changes (player_id) VALUES (OLD.id);
    RETURN NULL;
END $$;

CREATE TRIGGER changed AFTER UPDATE OR DELETE ON players
    FOR EACH ROW EXECUTE FUNCTION note_player_change();
"""

# Unlogged, since a claim matters only while its call runs: it costs no wait for the disk.
ROOM_CLAIMS = """
CREATE UNLOGGED TABLE room_claims (
    id      text COLLATE "C" NOT NULL,
    label   text COLLATE "C" NOT NULL,
    game_id text COLLATE "C" NOT NULL,
    at      timestamptz      NOT NULL DEFAULT now()
);
CREATE INDEX room_claims_id ON room_claims (id);
CREATE INDEX room_claims_label ON room_claims (label);

-- Each quota is [labels, most]. Returns the place, from 0, of the first that has no room for the
-- game. If all have room, it claims that room and returns null.
CREATE FUNCTION claim_room(claim text, game text, quotas jsonb) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    labels text[];
    claimed text[];
    listed bigint;
BEGIN
    FOR place IN 0 .. jsonb_array_length(quotas) - 1 LOOP
        labels = ARRAY(SELECT jsonb_array_elements_text(quotas -> place -> 0));
        PERFORM pg_advisory_xact_lock(hashtextextended(labels[1], 0));
        DELETE FROM room_claims WHERE label = labels[1] AND at < now() - interval '1 minute';
        -- Claims are read first, since one is released only after its game is listed.
        claimed = ARRAY(SELECT game_id FROM room_claims WHERE label = labels[1] UNION SELECT game);
        EXECUTE 'SELECT count(*) FROM listings WHERE label = ANY ($1) AND game_id <> ALL ($2)'
            INTO listed USING labels, claimed;
        IF listed + cardinality(claimed) > (quotas -> place -> 1)::bigint THEN
            RETURN place;
        END IF;
    END LOOP;
    INSERT INTO room_claims (id, label, game_id)
    SELECT claim, quota -> 0 ->> 0, game FROM jsonb_array_elements(quotas) AS quota;
    RETURN NULL;
END $$;
"""


def upgrade() -> None:
    op.execute(PLAYER_CHANGES)
    op.execute(ROOM_CLAIMS)
