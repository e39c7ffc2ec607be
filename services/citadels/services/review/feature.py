"""Reviews' place in a node."""

from citadels.services.games import pool_jobs
from citadels.services.review import reviews, schema, thinking
from citadels.services.review.advice import Advice
from citadels.services.review.settings import ReviewSettings
from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.jobs import Jobs
from citadels.services.runtime.parts import Parts
from citadels.services.runtime.pool import ProcessPool


def _start(parts: Parts) -> None:
    processes = parts[ReviewSettings].review_processes
    # Reviews have a pool of their own, so that no bot's move waits behind one.
    pool = ProcessPool(processes, thinking.NICENESS, pool_jobs.prepare, parts[Background])
    work = parts.build(reviews.Reviews, pool=pool).work
    parts[Jobs].handle(reviews.REVIEW, work, at_once=100)  # they take turns at the pool
    parts.build(Advice, pool=pool)


REVIEW = Feature(_start, schema)
