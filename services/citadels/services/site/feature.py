"""The site's place in a node."""

from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.parts import Parts
from citadels.services.site.pages import READ_SECONDS, SitePages


def _start(parts: Parts) -> None:
    parts[Background].every(READ_SECONDS, parts[SitePages].refresh)


SITE = Feature(_start)
