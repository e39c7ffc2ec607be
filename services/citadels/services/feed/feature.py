"""The place in a node of the streams that follow many games."""

from citadels.eventstore import EventStore
from citadels.services.feed.memberships import SWEEP_SECONDS, Memberships
from citadels.services.feed.public import PublicFeed
from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.parts import Parts


def _start(parts: Parts) -> None:
    public = parts.build(PublicFeed, feed=parts[EventStore].feed)
    parts[Background].start(public.wake_readers())
    parts[Background].every(SWEEP_SECONDS, parts[Memberships].sweep)


FEED = Feature(_start)
