"""Keeps the feed going on a node, with all that follows it."""

import asyncio
from collections.abc import Sequence
from functools import partial

from citadels.eventstore import Backlog, Database, Feed, Projection, Projector
from citadels.services.ratings.projection import RATINGS
from citadels.services.runtime import metrics
from citadels.services.runtime.background import Background
from citadels.services.runtime.logs import log_fault

# The projections that have tables. Every node runs them, and `citadels db rebuild` knows them.
STORED: list[Projection] = [RATINGS]

_MEASURE_SECONDS = 10


def run_feed(
    database: Database,
    feed: Feed,
    backlog: Backlog,
    reacting: Sequence[Projection],
    background: Background,
) -> None:
    """Publishes milestones, and runs the `STORED` projections and those that only react."""
    projectors = [Projector(database, feed, one) for one in (*STORED, *reacting)]
    background.start(feed.run(partial(log_fault, "feed cannot publish")))
    background.start(backlog.run(partial(log_fault, "game cannot enter the feed")))
    for projector in projectors:
        name = projector.projection.name
        background.start(projector.run(partial(log_fault, "projection failed", projection=name)))

    async def measure() -> None:
        waiting, *lags = await asyncio.gather(backlog.size(), *map(Projector.lag, projectors))
        metrics.FEED_BACKLOG.set(waiting)
        for projector, lag in zip(projectors, lags, strict=True):
            metrics.PROJECTION_LAG.labels(projector.projection.name).set(lag)

    background.every(_MEASURE_SECONDS, measure)
