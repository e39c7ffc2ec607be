"""What only an operator's mistake or a bad disk could do to a database."""

from tests.postgres import sql

_UNGUARDED = "SET session_replication_role = replica;"


def spoil_event(url, game_id, revision):
    """Makes an event unreadable, and leaves its secrets in it."""
    change = "UPDATE events SET payload = payload::jsonb || "
    change += "jsonb_build_object('type', payload::text)"
    sql(url, f"{_UNGUARDED} {change} WHERE game_id = '{game_id}' AND revision = {revision}")


def lose_event(url, game_id, revision):
    sql(
        url,
        f"{_UNGUARDED} DELETE FROM events WHERE (game_id, revision) = ('{game_id}', {revision})",
    )


def age(url, days):
    """Moves every event into the past."""
    sql(url, f"{_UNGUARDED} UPDATE events SET at = at - interval '{days} days'")
