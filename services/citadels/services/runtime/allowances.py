"""Shares the daily rates among nodes, and keeps them through restarts."""

from datetime import timedelta

from sqlalchemy import Column, DateTime, Text, func
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Database
from citadels.services.runtime.rates import Meter
from citadels.services.runtime.schema import Never, OlderThan, declare

SHARE_SECONDS = 1

_HASHED = Never("A row has only a keyed hash and a time, and goes once its allowance is whole.")
_allowances = declare(
    "allowances",
    Column("bucket", Text),
    Column("full_at", DateTime(timezone=True)),
    erase=_HASHED,
    export=_HASHED,
    prune=OlderThan("full_at", timedelta()),
)
_new = insert(_allowances)
_ADD = _new.on_conflict_do_update(
    index_elements=["bucket"],
    set_={
        "full_at": func.greatest(_allowances.c.full_at, func.now())
        + (_new.excluded.full_at - func.now())
    },
).returning(_allowances.c.bucket, _allowances.c.full_at - func.now())


async def share_allowances(meter: Meter, database: Database) -> None:
    """Adds what callers have used on this node to the site's counts, and takes those as its own.

    So a call waits for no query, and a caller can pass a limit by what they use in a second.
    """
    if used := {meter.hashed(*bucket): (bucket, cost) for bucket, cost in meter.take_unshared()}:
        rows = [  # in order, so that two nodes cannot deadlock
            {"bucket": key, "full_at": func.now() + timedelta(seconds=used[key][1])}
            for key in sorted(used)
        ]
        for key, wait in await database.execute(_ADD.values(rows)):
            meter.learn(used[key][0], wait.total_seconds())
