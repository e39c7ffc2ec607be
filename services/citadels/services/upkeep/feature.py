"""Upkeep's place in a node."""

from functools import partial

from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.jobs import Jobs
from citadels.services.runtime.parts import Parts
from citadels.services.upkeep import findings, schema
from citadels.services.upkeep.backups import back_up_if_due
from citadels.services.upkeep.logbook import Logbook
from citadels.services.upkeep.retention import Retention
from citadels.services.upkeep.settings import UpkeepSettings

_MINUTE, _HOUR = 60, 3600


def _start(parts: Parts) -> None:
    settings, jobs, logbook = parts[UpkeepSettings], parts[Jobs], parts[Logbook]
    # Also when they are off, or a job from when they were on would stay overdue.
    backup = partial(back_up_if_due, settings)
    jobs.every("backup", 10 * _MINUTE, backup, now=settings.backup_dir is not None)
    jobs.every("retention", 24 * _HOUR, parts[Retention].prune, now=bool(settings.keep_days))
    jobs.every("size", 6 * _HOUR, logbook.note_size)
    parts[Background].every(_MINUTE, logbook.measure)


UPKEEP = Feature(_start, schema, findings=[findings.database_size, findings.last_backup])
