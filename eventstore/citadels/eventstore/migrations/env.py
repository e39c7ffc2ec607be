"""Alembic runs this file to migrate, for every chain."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
