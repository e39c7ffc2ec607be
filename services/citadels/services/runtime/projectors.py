"""Keeps the feed going on a node, with the projections that follow it."""

from citadels.eventstore import Database, EventStore, Projection, Projector
from citadels.services.runtime import metrics
from citadels.services.runtime.background import Background
from citadels.services.runtime.topics import HintTopics, NodeHint

PUBLISH_SECONDS = 1  # for what a crashed node left in the outbox, or published unheard
_PUBLISH_REST = 0.05  # so that a busy node's milestones share a commit
_APPLY_SECONDS, _APPLY_REST = 10, 0.25
_MEASURE_SECONDS = 10


class Projectors:
    def __init__(
        self, database: Database, store: EventStore, hints: HintTopics, background: Background
    ) -> None:
        self._database = database
        self._feed = feed = store.feed
        self._background = background
        hints.hear(
            "feed",
            self._hinted,
            lambda missed: feed.publish(),
            PUBLISH_SECONDS,
            woken_by=feed.queued,
            rest=_PUBLISH_REST,
        )

    def run(self, projection: Projection) -> None:
        projector, name = Projector(self._database, self._feed, projection), projection.name

        async def measure() -> None:
            metrics.PROJECTION_LAG.labels(name).set(await projector.lag())

        moved, every = self._feed.when_moved(), self._background.every
        every(_APPLY_SECONDS, projector.catch_up, woken_by=moved, rest=_APPLY_REST, name=name)
        every(_MEASURE_SECONDS, measure)

    def _hinted(self, hint: NodeHint) -> None:
        if hint.revision:
            self._feed.learn(hint.revision)
        elif hint.key == "feed":
            self._feed.queued.set()
