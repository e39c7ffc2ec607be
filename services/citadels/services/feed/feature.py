"""The place in a node of the streams that follow many games."""

from citadels.eventstore import EventStore
from citadels.services.feed.public import PublicFeed
from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.parts import Parts

_REST = 0.05  # seconds, so that a busy feed's entries share a read


def _start(parts: Parts) -> None:
    moved = parts[EventStore].feed.when_moved()
    parts[Background].every(1, parts[PublicFeed].read_news, woken_by=moved, rest=_REST)


FEED = Feature(_start)
