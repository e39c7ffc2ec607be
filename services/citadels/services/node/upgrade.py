"""Brings a database up to this release: its schema, then its data, then the projections."""

from collections.abc import Callable
from time import monotonic

from citadels.eventstore import Database, Feed, Projector
from citadels.services.migrations import SERVICE_TABLES
from citadels.services.node.features import PROJECTIONS, UPGRADE_STEPS
from citadels.services.runtime.upgrade_steps import next_step, run_steps

_TELL_SECONDS = 5


async def is_upgraded(database: Database) -> bool:
    return await database.is_current(SERVICE_TABLES) and not await next_step(database)


async def upgrade(database: Database, say: Callable[[str], object]) -> None:
    """Any number of processes may do so at once, and one that is stopped loses little work."""
    was_upgraded = await is_upgraded(database)
    await database.migrate(SERVICE_TABLES)
    if was_upgraded:
        return
    said_at = float("-inf")

    def tell(step: str, left: int) -> None:
        nonlocal said_at
        if monotonic() > said_at + _TELL_SECONDS:
            said_at = monotonic()
            say(f"Upgrading {step}: {left:,} to go.")

    await run_steps(database, UPGRADE_STEPS, tell)
    # Nodes would do the rest by themselves, but would show old results meanwhile.
    feed = Feed(database)
    await feed.publish()
    for name, projection in PROJECTIONS.items():
        projector = Projector(database, feed, projection)
        if lag := await projector.lag():
            say(f"Upgrading {name}: {lag:,} to go.")
            await projector.catch_up()
