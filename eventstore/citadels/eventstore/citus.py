"""Sharding by game on Citus."""

from sqlalchemy import Connection, text

from citadels.eventstore.errors import Rejected

_DISTRIBUTE = """
DO $$
DECLARE
    guard text = (SELECT pg_get_triggerdef(oid) FROM pg_trigger
                  WHERE tgrelid = 'events'::regclass AND tgname = 'never_emptied');
    name regclass;
BEGIN
    -- Citus calls any trigger unsafe, as it might read other shards. Ours read nothing.
    SET LOCAL citus.enable_unsafe_triggers = on;
    SET LOCAL citus.multi_shard_modify_mode = sequential;
    -- The rows that were copied out must not linger here, where pruning cannot reach them.
    DROP TRIGGER never_emptied ON events;
    PERFORM create_distributed_table('games', 'game_id', colocate_with => 'none');
    PERFORM create_distributed_table('listings', 'game_id', colocate_with => 'games');
    PERFORM create_distributed_table('summaries', 'game_id', colocate_with => 'games');
    PERFORM create_distributed_table('events', 'game_id', colocate_with => 'games');
    PERFORM create_distributed_table('outbox', 'game_id', colocate_with => 'games');
    FOREACH name IN ARRAY ARRAY['games', 'listings', 'summaries', 'events', 'outbox'] LOOP
        PERFORM truncate_local_data_after_distributing_table(name);
    END LOOP;
    EXECUTE guard;
    ALTER FUNCTION append_events RESET plan_cache_mode;  -- Citus has to see the values
    PERFORM create_distributed_function('list_game(text, jsonb)');
    PERFORM create_distributed_function('queue_milestones(text, integer, jsonb)');
    PERFORM create_distributed_function('append_events(text, jsonb)', 'first_game', 'games');
END $$
"""

# For each worker, the places in :game_ids, from 0, of the games that it holds.
BY_WORKER = text("""
    SELECT array_agg(place - 1 ORDER BY place)
    FROM unnest(CAST(:game_ids AS text[])) WITH ORDINALITY AS game (id, place)
    GROUP BY (SELECT min(groupid) FROM pg_dist_placement
              WHERE shardid = (SELECT get_shard_id_for_distribution_column('games', id)))
""")


def is_distributed(connection: Connection) -> bool:
    """Whether `distribute` has been run."""
    sharded = text("SELECT true FROM pg_dist_partition WHERE logicalrelid = 'games'::regclass")
    return _has_citus(connection) and bool(connection.scalar(sharded))


def distribute(connection: Connection) -> None:
    """Spreads the games' tables over the workers, within the caller's transaction."""
    if not _has_citus(connection):
        raise Rejected("This database has no Citus: run CREATE EXTENSION citus and add workers.")
    connection.execute(text("LOCK TABLE games, listings, summaries, outbox, events"))
    if not is_distributed(connection):
        connection.execute(text(_DISTRIBUTE))


def _has_citus(connection: Connection) -> bool:
    return bool(connection.scalar(text("SELECT true FROM pg_extension WHERE extname = 'citus'")))
