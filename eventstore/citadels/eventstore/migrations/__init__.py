"""Chains of Alembic migrations: the store's own, and any that its user keeps beside it."""

from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import Connection, column, func, select, table

from citadels.eventstore.errors import SchemaTooNew
from citadels.eventstore.schema import heartbeat, milliseconds

_FOLDER = Path(__file__).parent
_LOCK = int.from_bytes(b"citadels")


class Chain:
    """The migrations in a folder, named like `0001_events.py`, and their version table."""

    def __init__(self, folder: Path, version_table: str) -> None:
        self.folder = folder
        self.version_table = version_table
        self.revisions: list[str] = []
        for number, path in enumerate(sorted(folder.glob("[0-9]*.py")), 1):
            self.revisions.append(f"{number:04}")
            if not path.name.startswith(f"{number:04}_"):
                raise ValueError(f"{path} is migration {number:04} of its folder: renumber it.")

    def is_current(self, connection: Connection) -> bool:
        """Whether there is nothing to migrate. It takes no lock, and needs no right to write."""
        if connection.scalar(select(func.to_regclass(self.version_table))) is None:
            return False
        versions = table(self.version_table, column("version_num"))
        found: str | None = connection.scalar(select(versions.c.version_num))
        if found is not None and found not in self.revisions:
            raise SchemaTooNew(
                f"The database has schema {found} in {self.version_table}, and this release knows"
                f" only up to {self.revisions[-1]}: upgrade Citadels."
            )
        return found == self.revisions[-1]

    def upgrade(self, connection: Connection) -> None:
        """Applies the missing migrations, within the caller's transaction."""
        # Alembic is slow to import, and most starts have no use for it.
        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": connection, "version_table": self.version_table})
        config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
        config.set_main_option("path_separator", "newline")
        config.set_main_option("version_path_separator", "newline")  # its name before Alembic 1.16
        config.set_main_option("version_locations", str(self.folder).replace("%", "%%"))
        command.upgrade(config, self.revisions[-1])


STORE = Chain(_FOLDER / "versions", "citadels_version")


def are_current(chains: Iterable[Chain], connection: Connection) -> bool:
    """Whether no chain has anything to migrate. Raises `SchemaTooNew` if any is ahead."""
    behind = [chain for chain in chains if not chain.is_current(connection)]
    return not behind


def recent_beat(connection: Connection) -> int | None:
    """The time of the last heartbeat of any node, if that was within 5 seconds of now."""
    if connection.scalar(select(func.to_regclass(heartbeat.name))) is None:
        return None
    recent = func.abs(milliseconds(func.now()) - heartbeat.c.at_ms) < 5000
    beat: int | None = connection.scalar(select(heartbeat.c.at_ms).where(recent))
    return beat


def upgrade(chains: Iterable[Chain], connection: Connection) -> None:
    """Brings each chain up to date in turn, within the caller's transaction."""
    # A lock of the transaction, as PgBouncer would hand a session's lock to someone else.
    connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    for chain in chains:
        if not chain.is_current(connection):
            chain.upgrade(connection)
