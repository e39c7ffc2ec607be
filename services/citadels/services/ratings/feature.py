"""Ratings' place in a node."""

from citadels.services.players.strength import RatingsOf, VoidAmong
from citadels.services.ratings import projection, schema, tallies
from citadels.services.ratings.rows import RatingRows
from citadels.services.ratings.voids import REFOLD, Voids
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.jobs import Jobs
from citadels.services.runtime.parts import Parts


def _start(parts: Parts) -> None:
    parts.add(parts[RatingRows].ratings_of, RatingsOf)
    parts.add(parts[Voids].among, VoidAmong)
    parts[Jobs].handle(REFOLD, parts[Voids].refold)


RATINGS = Feature(_start, schema, [projection.RATINGS, tallies.PROFILES])
