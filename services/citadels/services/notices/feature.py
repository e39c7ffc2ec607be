"""Notices' place in a node."""

from citadels.services.notices import schema
from citadels.services.notices.causes import Causes
from citadels.services.notices.gathering import Gathering
from citadels.services.notices.looking import SHARE_SECONDS, Looking
from citadels.services.notices.pushing import Pushing
from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.parts import Parts
from citadels.services.runtime.projectors import Projectors


def _start(parts: Parts) -> None:
    parts.build(Pushing)
    parts.build(Gathering)
    # Not among the feature's projections, because a rebuild would send its notices again.
    parts[Projectors].run(parts[Causes].projection)
    parts[Background].every(SHARE_SECONDS, parts[Looking].share)


NOTICES = Feature(_start, schema)
