"""The two chains of migrations: the event store's and the service's."""

import runpy

import pytest

from citadels.eventstore import Chain, SchemaTooNew
from citadels.eventstore.migrations import STORE
from citadels.services.migrations import SERVICE_TABLES
from tests.postgres import sql


@pytest.mark.parametrize("chain", [STORE, SERVICE_TABLES], ids=["store", "service"])
def test_each_migration_has_its_files_number_and_follows_the_one_before(chain):
    files = [runpy.run_path(str(path)) for path in sorted(chain.folder.glob("*.py"))]
    assert [file["revision"] for file in files] == chain.revisions
    assert [file["down_revision"] for file in files] == [None, *chain.revisions[:-1]]


@pytest.mark.parametrize("last", ["0002_chat.py", "0004_chat.py"])
def test_a_number_that_is_claimed_twice_or_skipped_is_refused(tmp_path, last):
    for name in "0001_players.py", "0002_accounts.py", last:
        (tmp_path / name).touch()
    with pytest.raises(ValueError, match=f"{last} is migration 0003"):
        Chain(tmp_path, "version")


async def test_a_newer_schema_of_the_service_is_refused(database, database_url):
    sql(database_url, "UPDATE citadels_services_version SET version_num = '9999'")
    with pytest.raises(SchemaTooNew, match="9999"):
        await database.migrate(SERVICE_TABLES)
