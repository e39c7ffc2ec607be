"""Whether a site is well, as its database shows it."""

from datetime import timedelta

from humanize import naturaldelta
from sqlalchemy import func, select

from citadels.eventstore import Database, milliseconds
from citadels.eventstore.schema import checkpoints, feed, games, node_beats, outbox
from citadels.services.node.features import FEATURES, PROJECTIONS
from citadels.services.runtime.findings import Finding
from citadels.services.runtime.job_rows import jobs

_SILENCE = timedelta(seconds=5)  # after which a node counts as gone
_LATE = timedelta(minutes=5)
_NOW = milliseconds(func.now())


async def findings(database: Database) -> list[Finding]:
    of_features = (inspection for feature in FEATURES for inspection in feature.findings)
    return [await one(database) for one in (_nodes, _clocks, _jobs, _feed, *of_features)]


async def _nodes(database: Database) -> Finding:
    silent_for = func.now() - node_beats.c.at
    [(serving, silence)] = await database.execute(
        select(func.count().filter(silent_for < _SILENCE), func.min(silent_for))
    )
    if serving:
        return Finding("Nodes", f"{serving} serving")
    since = f" for {naturaldelta(silence)}" if silence else ""
    return Finding("Nodes", f"none has served{since}", well=False)


async def _clocks(database: Database) -> Finding:
    late = select(func.count()).where(games.c.due_ms < milliseconds(func.now() - _LATE))
    [(count,)] = await database.execute(late)
    if count:
        return Finding(
            "Clocks", f"{count:,} overdue by more than {naturaldelta(_LATE)}", well=False
        )
    return Finding("Clocks", "on time")


async def _jobs(database: Database) -> Finding:
    lag, failures = func.now() - func.min(jobs.c.run_at), func.max(jobs.c.failures)
    rows = await database.execute(
        select(jobs.c.kind, lag, failures).group_by(jobs.c.kind).order_by(jobs.c.kind)
    )
    troubles = [f"{kind} is failing (see the log)" for kind, _, failed in rows if failed >= 3]
    troubles += [f"{kind} is {naturaldelta(late)} late" for kind, late, _ in rows if late > _LATE]
    longest = max((late for _, late, _ in rows), default=timedelta())
    usual = f"the longest wait is {max(longest.total_seconds(), 0):.0f} s"
    return Finding("Jobs", ", ".join(troubles) or usual, well=not troubles)


async def _feed(database: Database) -> Finding:
    """How many entries each projection has yet to apply, and how long the first has waited."""
    stored = await database.execute(select(checkpoints.c.name, checkpoints.c.position))
    positions = dict.fromkeys(PROJECTIONS, 0) | {row.name: row.position for row in stored}
    waiting = {"publishing": select(func.count(), _NOW - func.min(outbox.c.at_ms))}
    for name, position in positions.items():
        entries = select(func.count(), _NOW - func.min(feed.c.at_ms))
        waiting[name] = entries.where(feed.c.position > position)
    behind, well = [], True
    for name, query in waiting.items():
        [(count, waited)] = await database.execute(query)
        if count:
            behind.append(f"{name} is {count:,} behind")
            well &= timedelta(milliseconds=waited) <= _LATE
    return Finding("Feed", ", ".join(behind) or "every projection is up to date", well)
