"""What Prometheus can read at /metrics. No label holds anything that a user wrote."""

from prometheus_client import Counter, Gauge, Histogram, generate_latest

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

CALL_SECONDS = Histogram(
    "citadels_call_seconds", "Time to answer a unary call", ["call"], buckets=_SECONDS
)
REFUSALS = Counter("citadels_refusals", "Calls and streams that were refused", ["call", "reason"])
COMMIT_SECONDS = Histogram("citadels_commit_seconds", "Time to commit a batch", buckets=_SECONDS)
EVENTS = Counter("citadels_events", "Events that this node committed")
CONFLICTS = Counter("citadels_conflicts", "Appends that lost a race to another node")
HINTS = Counter("citadels_hints", "Hints that this node heard from others")
CATCH_UPS = Counter("citadels_catch_ups", "Reads of the events that a game in memory lacked")
STREAMS = Gauge("citadels_streams", "Open streams")
CACHED_GAMES = Gauge("citadels_cached_games", "Games held in memory")
GAMES = Counter("citadels_games", "Games that this node moved to a state", ["state"])
PROJECTION_LAG = Gauge(
    "citadels_projection_lag", "Entries of the feed that are not applied yet", ["projection"]
)
NOTICES = Counter("citadels_notices", "Attempts to send a push or an e-mail", ["by", "outcome"])
JOB_LAG = Gauge("citadels_job_lag_seconds", "How long the oldest due job has waited", ["kind"])
JOB_FAILURES = Counter("citadels_job_failures", "Attempts at a job that failed", ["kind"])
WORKERS = Gauge("citadels_workers", "Processes that these metrics add up")
WORKERS.set(1)
THINKING_MOVES = Counter(
    "citadels_thinking_moves", "Moves of thinking bots, by how much they searched", ["search"]
)
DATABASE_BYTES = Gauge("citadels_database_bytes", "The database's size")
BACKUP_AGE = Gauge("citadels_backup_age_seconds", "Since the last backup, or -1 if there is none")
DATABASE_UP = Gauge("citadels_database_up", "Whether the database answered the last heartbeat")


async def report() -> bytes:
    """This process's metrics, in Prometheus's text format."""
    return generate_latest()


def count_commit(events: int, seconds: float) -> None:
    EVENTS.inc(events)
    COMMIT_SECONDS.observe(seconds)
