"""Builds what every feature may use, and then starts the features."""

from functools import partial

from citadels.eventstore import Database, EventStore, Hints
from citadels.services.api.service import Service
from citadels.services.node.features import FEATURES, PROJECTIONS
from citadels.services.node.settings import Settings
from citadels.services.runtime import metrics
from citadels.services.runtime.allowances import SHARE_SECONDS, share_allowances
from citadels.services.runtime.background import Background
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.services.runtime.jobs import Jobs
from citadels.services.runtime.parts import Now, Parts
from citadels.services.runtime.projectors import Projectors
from citadels.services.runtime.rates import Meter
from citadels.services.runtime.schema import prune_old
from citadels.services.runtime.server_key import ServerKey, server_key
from citadels.services.site.face import Site

_PRUNE_SECONDS = 3600


async def assemble(
    settings: Settings,
    site: Site,
    database: Database,
    hints: Hints,
    heartbeat: DatabaseHeartbeat,
    background: Background,
) -> tuple[Parts, list[Service]]:
    parts = Parts()
    for part in settings.limits, site, database, heartbeat, background:
        parts.add(part)
    for kind in Settings.__bases__:
        parts.add(settings, kind)
    parts.add(hints, Hints)
    parts.add(heartbeat.now, Now)
    parts.add(await server_key(database), ServerKey)
    parts.add(EventStore(database, hints, metrics.count_commit))
    background.every(SHARE_SECONDS, partial(share_allowances, parts[Meter], database))

    for feature in FEATURES:
        if feature.start:
            feature.start(parts)
    for projection in PROJECTIONS.values():
        parts[Projectors].run(projection)
    services = [parts[service] for listed in FEATURES.values() for service in listed]
    parts[Jobs].every("prune", _PRUNE_SECONDS, partial(database.transact, prune_old, patient=True))
    parts[Jobs].start()
    return parts, services
