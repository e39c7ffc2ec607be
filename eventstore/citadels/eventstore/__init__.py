"""Streams of events in PostgreSQL, one for each game. It knows nothing of what they mean."""

from citadels.eventstore.batching import Batches
from citadels.eventstore.database import CONNECTIONS, Database
from citadels.eventstore.errors import (
    Conflict,
    InvalidUrl,
    Rejected,
    SchemaTooNew,
    StoreError,
    Unavailable,
)
from citadels.eventstore.feed.log import Feed
from citadels.eventstore.feed.projections import Projection, Projector
from citadels.eventstore.frequent import Frequent
from citadels.eventstore.heartbeat import Heartbeat
from citadels.eventstore.hints.base import Hints
from citadels.eventstore.hints.nats import NatsHints
from citadels.eventstore.hints.notify import NotifyHints
from citadels.eventstore.kinds import StreamKind, split_id
from citadels.eventstore.migrations import Chain
from citadels.eventstore.rows import Entry, Listed, Listing, Milestone, NewEvent, Share, StoredEvent
from citadels.eventstore.schema import metadata, milliseconds
from citadels.eventstore.store import EventStore, delete_stream

__all__ = [
    "CONNECTIONS",
    "Batches",
    "Chain",
    "Conflict",
    "Database",
    "Entry",
    "EventStore",
    "Feed",
    "Frequent",
    "Heartbeat",
    "Hints",
    "InvalidUrl",
    "Listed",
    "Listing",
    "Milestone",
    "NatsHints",
    "NewEvent",
    "NotifyHints",
    "Projection",
    "Projector",
    "Rejected",
    "SchemaTooNew",
    "Share",
    "StoreError",
    "StoredEvent",
    "StreamKind",
    "Unavailable",
    "delete_stream",
    "metadata",
    "milliseconds",
    "split_id",
]
