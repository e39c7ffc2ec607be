"""The history of the services' own tables, which stand beside the event store's.

To add a migration, copy the newest file in `versions`, and raise the number in its name, its
`revision` and its `down_revision` by one.
"""

from pathlib import Path

from citadels.eventstore import Chain

SERVICE_TABLES = Chain(Path(__file__).with_name("versions"), "citadels_services_version")


def ask_for_step(step: str, ids: str) -> None:
    """Has the `UpgradeStep` of that name run on the ids that a query selects, in their order."""
    from alembic import op

    op.execute(f"""
        INSERT INTO upgrade_batches (step, ids)
        SELECT '{step}', array_agg(key ORDER BY place)
        FROM (SELECT key, row_number() OVER () AS place FROM ({ids}) AS asked (key)) AS numbered
        GROUP BY (place - 1) / 100 ORDER BY (place - 1) / 100
    """)
