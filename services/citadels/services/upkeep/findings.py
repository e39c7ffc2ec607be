"""What `citadels status` says of the database's size and its backups."""

from datetime import timedelta

from humanize import naturaldelta, naturalsize

from citadels.eventstore import Database
from citadels.services.runtime.findings import Finding
from citadels.services.upkeep.logbook import Logbook


async def database_size(database: Database) -> Finding:
    logbook = Logbook(database)
    size, earlier = await logbook.size(), await logbook.earlier_size()
    text = naturalsize(size)
    if earlier and earlier.age > timedelta(hours=1):
        change = (
            f"{'up' if size >= earlier.size else 'down'} {naturalsize(abs(size - earlier.size))}"
        )
        text += f", {change} in {naturaldelta(earlier.age)}"
    return Finding("Database", text)


async def last_backup(database: Database) -> Finding:
    """An old one is no fault here, since a daily backup that fails is a job that fails."""
    backup = await Logbook(database).last_backup()
    if backup is None:
        return Finding("Backup", "none that Citadels took")
    return Finding("Backup", f"{naturaldelta(backup.age)} ago, {naturalsize(backup.size)}")
