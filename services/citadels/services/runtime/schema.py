"""Every table says here what erasing a player, a player's export and pruning do with it.

The tables are declared in each feature's `schema.py`, all in one `MetaData`. The migrations make
them, with their keys, defaults and indexes.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import (
    ARRAY,
    Column,
    Connection,
    DateTime,
    Executable,
    Select,
    Table,
    Text,
    any_,
    delete,
    func,
    literal,
    or_,
    select,
)

from citadels.eventstore import metadata, milliseconds


class Never(NamedTuple):
    """The rule does not apply to a table, for this reason."""

    reason: str


class WithGame(NamedTuple):
    """Rows are pruned with the game whose id is in this column."""

    column: str


class OlderThan(NamedTuple):
    """Rows are pruned, within an hour, once the time in this column is that long ago."""

    column: str
    age: timedelta


Erase = Callable[[Table, str], Executable]  # takes a player's id. It must be safe to repeat
Export = Callable[[Table, str], Select[Any]]  # the player's own rows, with nobody's secrets
Spares = Callable[[Table], Select[Any]]  # the ids of games that must not be pruned yet


class Care(NamedTuple):
    erase: Erase | Never
    export: Export | Never
    prune: WithGame | OlderThan | Never
    spares: Spares | None = None


def declare(
    name: str,
    *columns: Column[Any],
    erase: Erase | Never,
    export: Export | Never,
    prune: WithGame | OlderThan | Never,
    spares: Spares | None = None,
) -> Table:
    return Table(name, metadata, *columns, info={Care: Care(erase, export, prune, spares)})


def impersonal(table: Table, reason: str) -> Table:
    """Says that a table has nothing of a player's, and nothing to prune."""
    table.info[Care] = Care(Never(reason), Never(reason), Never(reason))
    return table


def deleted_by(*columns: str) -> Erase:
    """Deletes the rows that have the player's id in any of these columns."""
    return lambda table, player: delete(table).where(or_(*(table.c[c] == player for c in columns)))


def rows_by(column: str, *shown: str) -> Export:
    """Exports the `shown` columns of the rows that have the player's id in the first."""
    return lambda table, player: select(*table.c[shown]).where(table.c[column] == player)


def erase_player(player: str, connection: Connection) -> None:
    for table, care in _declared():
        if not isinstance(care.erase, Never):
            connection.execute(care.erase(table, player))


def exports(player: str) -> Iterator[tuple[str, Select[Any]]]:
    """The name of each table that is exported, and the query of this player's rows."""
    for table, care in _declared():
        if not isinstance(care.export, Never):
            yield table.name, care.export(table, player)


def spared_games(connection: Connection) -> set[str]:
    asked = (care.spares(table) for table, care in _declared() if care.spares)
    return {game_id for query in asked for game_id in connection.scalars(query)}


def prune_games(game_ids: Sequence[str], connection: Connection) -> None:
    among = any_(literal(list(game_ids), ARRAY(Text)))
    for table, care in _declared():
        if isinstance(care.prune, WithGame):
            connection.execute(delete(table).where(table.c[care.prune.column] == among))


def prune_old(connection: Connection) -> None:
    for table, care in _declared():
        if isinstance(care.prune, OlderThan):
            time, cutoff = table.c[care.prune.column], func.now() - care.prune.age
            old = time < (cutoff if isinstance(time.type, DateTime) else milliseconds(cutoff))
            connection.execute(delete(table).where(old))


def _declared() -> Iterator[tuple[Table, Care]]:
    return ((table, table.info[Care]) for table in metadata.tables.values())
