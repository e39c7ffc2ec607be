"""Keeps the feed going on a node, with the projections that follow it."""

from functools import partial

from citadels.eventstore import Database, EventStore, Projection, Projector
from citadels.services.runtime import metrics
from citadels.services.runtime.background import Background
from citadels.services.runtime.logs import log_fault

_MEASURE_SECONDS = 10


class Projectors:
    def __init__(self, database: Database, store: EventStore, background: Background) -> None:
        self._database = database
        self._feed = store.feed
        self._background = background
        background.start(self._feed.run(partial(log_fault, "feed cannot publish")))

    def run(self, projection: Projection) -> None:
        projector, name = Projector(self._database, self._feed, projection), projection.name

        async def measure() -> None:
            metrics.PROJECTION_LAG.labels(name).set(await projector.lag())

        on_fault = partial(log_fault, "projection failed", projection=name)
        self._background.start(projector.run(on_fault))
        self._background.every(_MEASURE_SECONDS, measure)
