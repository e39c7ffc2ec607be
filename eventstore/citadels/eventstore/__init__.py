"""Streams of events in PostgreSQL, one for each game. It knows nothing of what they mean."""

from citadels.eventstore.database import Database
from citadels.eventstore.errors import (
    Conflict,
    InvalidUrl,
    Rejected,
    SchemaTooNew,
    StoreError,
    Unavailable,
)
from citadels.eventstore.heartbeat import Heartbeat
from citadels.eventstore.hints.base import Hints
from citadels.eventstore.hints.nats import NatsHints
from citadels.eventstore.hints.notify import NotifyHints
from citadels.eventstore.migrations import Chain
from citadels.eventstore.rows import Listed, Listing, NewEvent, StoredEvent
from citadels.eventstore.store import EventStore

__all__ = [
    "Chain",
    "Conflict",
    "Database",
    "EventStore",
    "Heartbeat",
    "Hints",
    "InvalidUrl",
    "Listed",
    "Listing",
    "NatsHints",
    "NewEvent",
    "NotifyHints",
    "Rejected",
    "SchemaTooNew",
    "StoreError",
    "StoredEvent",
    "Unavailable",
]
