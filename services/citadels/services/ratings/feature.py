"""Ratings' place in a node."""

from citadels.services.players.strength import RatingsOf
from citadels.services.ratings import projection, schema
from citadels.services.ratings.profiles import Profiles
from citadels.services.ratings.rows import RatingRows
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.limits import Limits
from citadels.services.runtime.parts import Parts


def _start(parts: Parts) -> None:
    parts.build(Profiles, largest_page=parts[Limits].page_size)
    parts.add(parts[RatingRows].ratings_of, RatingsOf)


RATINGS = Feature(_start, schema, projections=[projection.RATINGS])
