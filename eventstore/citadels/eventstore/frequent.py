"""Statements that run so often that SQLAlchemy's work on each run would cost more than the run."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import ClauseElement
from sqlalchemy.dialects.postgresql import psycopg

from citadels.eventstore.connection import SafeConnection


class Frequent:
    """A statement that is compiled once, and goes straight to the driver. Its rows are tuples."""

    def __init__(self, statement: ClauseElement) -> None:
        compiled = statement.compile(dialect=psycopg.dialect())  # type: ignore[no-untyped-call]
        self._sql = str(compiled).encode()
        self._constants = dict(compiled.params or {})

    def __str__(self) -> str:
        return self._sql.decode()

    async def run(self, connection: SafeConnection, values: Mapping[str, Any]) -> list[Any]:
        # A cursor that runs the same statement again keeps its means of converting values.
        cursor = connection.cursors.get(self._sql)
        if cursor is None:
            cursor = connection.cursors[self._sql] = connection.cursor()
        await cursor.execute(self._sql, {**self._constants, **values})
        return [] if cursor.rownumber is None else await cursor.fetchall()
