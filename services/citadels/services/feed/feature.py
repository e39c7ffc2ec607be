"""The place in a node of the streams that follow many games."""

from citadels.services.feed.memberships import SWEEP_SECONDS, Memberships
from citadels.services.feed.public import PublicFeed
from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.parts import Parts

_PAUSE = 0.05  # seconds


def _start(parts: Parts) -> None:
    parts[Background].every(_PAUSE, parts[PublicFeed].read_news)
    parts[Background].every(SWEEP_SECONDS, parts[Memberships].sweep)


FEED = Feature(_start)
