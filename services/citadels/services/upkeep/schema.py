"""The log of backups and of the database's size."""

from datetime import timedelta

from sqlalchemy import BigInteger, Column, DateTime, Text

from citadels.services.runtime.schema import Never, OlderThan, declare

_OF_THE_SITE = Never("It holds only times and sizes.")
upkeep_log = declare(
    "upkeep_log",
    Column("kind", Text),  # "backup" or "size"
    Column("at", DateTime(timezone=True)),
    Column("bytes", BigInteger),
    erase=_OF_THE_SITE,
    export=_OF_THE_SITE,
    prune=OlderThan("at", timedelta(days=366)),
)
