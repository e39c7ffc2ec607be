"""The declared tables, against those that the migrations make."""

from functools import partial

import pytest
from sqlalchemy import inspect
from sqlalchemy.dialects import postgresql

import citadels.services.node.features  # noqa: F401  (it declares every feature's tables)
from citadels.eventstore import metadata
from citadels.services.runtime import schema
from citadels.services.runtime.schema import Care, Never
from tests.postgres import sql

OF_ALEMBIC = {"citadels_version", "citadels_services_version"}
SECRETS = "hash", "secret", "token", "auth", "p256dh"


def typed(columns):
    return {name: kind.compile(postgresql.dialect()).split(" COLLATE")[0] for name, kind in columns}


async def test_the_declared_tables_are_the_migrated_ones(database):
    found = await database.run(lambda connection: inspect(connection).get_multi_columns())
    migrated = {
        name: typed((column["name"], column["type"]) for column in columns)
        for (_, name), columns in found.items()
        if name not in OF_ALEMBIC
    }
    declared = metadata.tables.items()
    assert {name: typed((c.name, c.type) for c in one.c) for name, one in declared} == migrated


@pytest.mark.parametrize("name", sorted(metadata.tables))
def test_a_table_says_how_it_is_erased_exported_and_pruned(name):
    assert Care in metadata.tables[name].info, "Make the table with `declare`."
    assert all(rule.reason for rule in metadata.tables[name].info[Care] if isinstance(rule, Never))


async def test_every_rule_runs_and_no_export_has_a_secret(database):
    await database.transact(partial(schema.erase_player, "ann"))
    await database.transact(partial(schema.prune_games, ["game"]))
    for name, query in schema.exports("ann"):
        assert not await database.execute(query)
        shown = " ".join(query.selected_columns.keys())
        assert not [word for word in SECRETS if word in shown], name


async def test_only_rows_past_their_age_are_pruned(database, database_url):
    for hours in 0.9, 1.1, 25:
        at = f"now() - interval '{hours} hours'"
        sql(database_url, f"INSERT INTO password_guesses VALUES ('', '{hours}', {at})")
        seek = f"'{hours}', '', '', '', true, true, date_part('epoch', {at}) * 1000"
        sql(database_url, f"INSERT INTO seeks VALUES ({seek})")
    await database.transact(schema.prune_old)
    assert sql(database_url, "SELECT username FROM password_guesses") == [(b"0.9",)]
    assert sql(database_url, "SELECT player_id FROM seeks ORDER BY 1") == [("0.9",), ("1.1",)]
