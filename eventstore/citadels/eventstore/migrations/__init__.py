"""The schema's history, as Alembic migrations. A file's name starts with its revision."""

from pathlib import Path

from sqlalchemy import Connection, column, func, select, table

from citadels.eventstore.errors import SchemaTooNew

VERSION_TABLE = "citadels_version"

_FOLDER = Path(__file__).parent
_LOCK = int.from_bytes(b"citadels")


def is_current(connection: Connection) -> bool:
    """Whether there is nothing to migrate. It takes no lock, and needs no right to write."""
    if connection.scalar(select(func.to_regclass(VERSION_TABLE))) is None:
        return False
    found = connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE)))
    known = sorted(path.name.partition("_")[0] for path in _FOLDER.glob("versions/[0-9]*.py"))
    if found is not None and found not in known:
        raise SchemaTooNew(
            f"The database has schema {found} and this release knows only up to {known[-1]}:"
            " upgrade Citadels."
        )
    return found == known[-1]


def upgrade(connection: Connection) -> None:
    """Applies the missing migrations, within the caller's transaction."""
    # Alembic is slow to import, and most starts have no use for it.
    from alembic import command
    from alembic.config import Config

    # A lock of the transaction, as PgBouncer would hand a session's lock to someone else.
    connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    if not is_current(connection):
        command.upgrade(config, "head")
