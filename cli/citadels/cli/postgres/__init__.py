"""A private PostgreSQL in a folder, for a service that is given no database."""

from citadels.cli.postgres.errors import PostgresError
from citadels.cli.postgres.private import PrivatePostgres, default_data_dir

__all__ = ["PostgresError", "PrivatePostgres", "default_data_dir"]
