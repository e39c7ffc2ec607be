"""Reports' place in a node."""

from citadels.services.reports import schema
from citadels.services.reports.dossiers import LOOK_INTO, SUSPICIONS, Dossiers
from citadels.services.reports.rows import open_reports
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.jobs import Jobs
from citadels.services.runtime.parts import Parts


def _start(parts: Parts) -> None:
    dossiers = parts[Dossiers]
    parts[Jobs].handle(LOOK_INTO, lambda player, _: dossiers.look_into(player))


REPORTING = Feature(_start, schema, [SUSPICIONS], findings=[open_reports])
