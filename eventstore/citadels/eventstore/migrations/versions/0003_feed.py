"""The feed and its checkpoints, nodes' counts of heartbeats, and appends that prove their past."""

from alembic import op

from citadels.eventstore import citus

revision = "0003"
down_revision = "0002"

# NULL once all of a game's milestones are in the outbox or the feed. Otherwise a node may fold the
# game to find them from this time on. A constant default rewrites no row.
COLUMN = "ALTER TABLE games ADD COLUMN enter_ms bigint DEFAULT 0"
INDEX = "CREATE INDEX games_to_enter ON games (enter_ms) WHERE enter_ms IS NOT NULL"

TABLES = """
CREATE TABLE outbox (
    game_id  text COLLATE "C" NOT NULL,
    kind     text COLLATE "C" NOT NULL,
    at_ms    bigint           NOT NULL,
    revision integer          NOT NULL,
    place    integer          NOT NULL,
    payload  jsonb            NOT NULL,
    PRIMARY KEY (game_id, kind, at_ms)
);

-- The time is in the key because a pruned game's id can be used again.
CREATE TABLE feed (
    position bigint PRIMARY KEY,
    game_id  text COLLATE "C" NOT NULL,
    kind     text COLLATE "C" NOT NULL,
    at_ms    bigint           NOT NULL,
    payload  jsonb            NOT NULL,
    UNIQUE (game_id, kind, at_ms)
);

CREATE TABLE feed_head (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    position bigint NOT NULL DEFAULT 0
);
INSERT INTO feed_head DEFAULT VALUES;

CREATE TABLE checkpoints (
    name     text COLLATE "C" PRIMARY KEY,
    position bigint NOT NULL DEFAULT 0
);

CREATE TABLE node_beats (
    node  text COLLATE "C" PRIMARY KEY,
    beats bigint      NOT NULL DEFAULT 1,
    at    timestamptz NOT NULL DEFAULT now()
);
"""

QUEUE = """
CREATE FUNCTION queue_milestones(game text, head integer, milestones jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    one jsonb;
BEGIN
    FOR number IN 0 .. jsonb_array_length(milestones) - 1 LOOP
        one = milestones -> number;
        INSERT INTO outbox (game_id, kind, at_ms, revision, place, payload)
        VALUES (game, one ->> 0, (one -> 1)::bigint, head, number, one -> 2)
        ON CONFLICT DO NOTHING;
    END LOOP;
END $$;
"""

PUBLISH = """
-- Returns the feed's last position, and whether the outbox may hold more.
CREATE FUNCTION publish_feed(most_games integer, OUT last bigint, OUT more boolean)
LANGUAGE plpgsql AS $$
DECLARE
    chosen text[];
    one record;
BEGIN
    SELECT position INTO last FROM feed_head;
    SELECT array_agg(game_id) INTO chosen
    FROM (SELECT DISTINCT game_id FROM outbox LIMIT most_games) AS waiting;
    more = chosen IS NOT NULL;
    IF NOT more THEN
        RETURN;
    END IF;
    PERFORM FROM feed_head FOR UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    SELECT position INTO last FROM feed_head;
    -- By time, except that a game's own milestones keep their order whatever the clocks said.
    FOR one IN
        WITH taken AS (DELETE FROM outbox WHERE game_id = ANY(chosen) RETURNING *)
        SELECT * FROM taken
        ORDER BY max(at_ms) OVER (PARTITION BY game_id ORDER BY revision, place),
                 game_id, revision, place
    LOOP
        INSERT INTO feed (position, game_id, kind, at_ms, payload)
        VALUES (last + 1, one.game_id, one.kind, one.at_ms, one.payload)
        ON CONFLICT (game_id, kind, at_ms) DO NOTHING;
        last = last + FOUND::integer;
    END LOOP;
    UPDATE feed_head SET position = last;
    more = cardinality(chosen) = most_games;
END $$;
"""

APPEND = """
-- Returns the places in the batch, from 0, of the appends that lost.
-- Citus runs the call on the worker that holds first_game.
CREATE OR REPLACE FUNCTION append_events(first_game text, batch jsonb) RETURNS integer[]
LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    losers integer[] = '{}';
    won events[] = '{}';
    append jsonb;
    event jsonb;
    game text;
    head integer;
    new_head integer;
    due bigint;
    follows bigint;
    enter bigint;
BEGIN
    FOR place IN 0 .. jsonb_array_length(batch) - 1 LOOP
        append = batch -> place;
        game = append ->> 'game_id';
        head = (append -> 'revision')::integer - 1;
        new_head = head + jsonb_array_length(append -> 'events');
        due = append ->> 'due';
        follows = append ->> 'follows';
        IF head = 0 THEN
            INSERT INTO games (game_id, revision, due_ms, enter_ms)
            VALUES (game, new_head, due, NULL)
            ON CONFLICT DO NOTHING RETURNING enter_ms INTO enter;
        ELSE
            UPDATE games SET revision = new_head, due_ms = due
            WHERE game_id = game AND revision = head AND (follows IS NULL OR EXISTS (
                SELECT FROM events WHERE events.game_id = game AND events.revision = head
                    AND (date_part('epoch', at) * 1000)::bigint = follows))
            RETURNING enter_ms INTO enter;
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
        IF append ? 'milestones' AND enter IS NULL THEN
            PERFORM queue_milestones(game, new_head, append -> 'milestones');
        ELSIF append ?| '{listing, milestones}' THEN
            -- Its milestones are unknown, or earlier ones must come first. -1 heads the queue.
            UPDATE games SET enter_ms = -1 WHERE game_id = game;
        END IF;
    END LOOP;
    INSERT INTO events SELECT * FROM unnest(won);
    RETURN losers;
END $$;
"""


def upgrade() -> None:
    distributed = citus.is_distributed(op.get_bind())
    if distributed:
        op.execute("SET LOCAL citus.multi_shard_modify_mode = sequential")
    # Citus hands its workers the whole text of a change to a sharded table, so each stands alone.
    for script in (COLUMN, INDEX, TABLES, QUEUE, PUBLISH):
        op.execute(script)
    if distributed:
        op.execute("SELECT create_distributed_table('outbox', 'game_id', colocate_with => 'games')")
        op.execute("SELECT create_distributed_function('queue_milestones(text, integer, jsonb)')")
    op.execute(APPEND)
    if distributed:
        op.execute("ALTER FUNCTION append_events RESET plan_cache_mode")
