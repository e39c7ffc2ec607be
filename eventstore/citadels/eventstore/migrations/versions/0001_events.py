"""Events, their projections, and the heartbeat."""

from alembic import op

revision = "0001"
down_revision = None

TABLES = """
CREATE TABLE events (
    game_id  text COLLATE "C" NOT NULL,
    revision integer          NOT NULL,
    format   integer          NOT NULL,
    at       timestamptz      NOT NULL,
    payload  jsonb            NOT NULL,
    PRIMARY KEY (game_id, revision)
);

-- Every move rewrites its game's row. Spare room in the page lets that skip the indexes.
CREATE TABLE games (
    game_id  text COLLATE "C" PRIMARY KEY,
    revision integer NOT NULL,
    due_ms   bigint
) WITH (fillfactor = 70, autovacuum_vacuum_scale_factor = 0.01);
CREATE INDEX games_due ON games (due_ms) WHERE due_ms IS NOT NULL;

CREATE TABLE listings (
    game_id  text COLLATE "C" NOT NULL,
    label    text COLLATE "C" NOT NULL,
    sort_key bigint           NOT NULL,
    summary  jsonb            NOT NULL,
    PRIMARY KEY (game_id, label)
);
CREATE INDEX listings_page ON listings (label, sort_key, game_id);

CREATE TABLE heartbeat (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    at_ms    bigint,
    outages  jsonb NOT NULL DEFAULT '[]'
);
INSERT INTO heartbeat DEFAULT VALUES;
"""

GUARDS = """
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' AND current_setting('citadels.pruning', true) = 'on' THEN
        RETURN OLD;
    END IF;
    RAISE integrity_constraint_violation USING MESSAGE = 'events are append-only';
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON events
    FOR EACH ROW EXECUTE FUNCTION refuse_change();
CREATE TRIGGER never_emptied BEFORE TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
"""

# A function keeps its plans where PgBouncer allows no prepared statement. A plan made while the
# tables were small must not scan them once they are large, hence enable_seqscan.
WRITES = """
CREATE FUNCTION list_game(game text, listing jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    name text;
BEGIN
    -- Planned afresh: a plan kept from an empty table can walk all of listings_page.
    EXECUTE 'DELETE FROM listings WHERE game_id = $1' USING game;
    FOR name IN SELECT DISTINCT jsonb_array_elements_text(listing -> 'labels') LOOP
        INSERT INTO listings (game_id, label, sort_key, summary)
        VALUES (game, name, (listing -> 'sort_key')::bigint, listing -> 'summary');
    END LOOP;
END $$;

-- Returns the places in the batch, from 0, of the appends that lost.
-- Citus runs the call on the worker that holds first_game.
CREATE FUNCTION append_events(first_game text, batch jsonb) RETURNS integer[] LANGUAGE plpgsql
SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    losers integer[] = '{}';
    won events[] = '{}';
    append jsonb;
    event jsonb;
    game text;
    head integer;
    new_head integer;
    due bigint;
BEGIN
    FOR place IN 0 .. jsonb_array_length(batch) - 1 LOOP
        append = batch -> place;
        game = append ->> 'game_id';
        head = (append -> 'revision')::integer - 1;
        new_head = head + jsonb_array_length(append -> 'events');
        due = append ->> 'due';
        IF head = 0 THEN
            INSERT INTO games (game_id, revision, due_ms) VALUES (game, new_head, due)
            ON CONFLICT DO NOTHING;
        ELSE
            UPDATE games SET revision = new_head, due_ms = due
            WHERE game_id = game AND revision = head;
        END IF;
        IF NOT FOUND THEN
            losers = losers || place;
            CONTINUE;
        END IF;
        -- Not by index, which would copy the whole array for each event.
        FOR event IN SELECT jsonb_array_elements(append -> 'events') LOOP
            head = head + 1;
            won = won || ROW(game, head, (event -> 1)::integer,
                             to_timestamp((event -> 0)::float8 / 1000), event -> 2)::events;
        END LOOP;
        IF append ? 'listing' THEN
            PERFORM list_game(game, append -> 'listing');
        END IF;
    END LOOP;
    INSERT INTO events SELECT * FROM unnest(won);
    RETURN losers;
END $$;
"""


def upgrade() -> None:
    for script in (TABLES, GUARDS, WRITES):
        op.execute(script)
