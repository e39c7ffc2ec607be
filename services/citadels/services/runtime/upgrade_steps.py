"""What an upgrade does to stored data with today's code, once the schema is current.

A migration asks for a step with `ask_for_step`, which stores the ids to work on in batches. A batch
is deleted in the transaction that does its work, so an upgrade resumes, and processes can share it.
"""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from sqlalchemy import ARRAY, BigInteger, Column, Connection, Table, Text, delete, func, select

from citadels.eventstore import Database, metadata
from citadels.services.runtime.schema import impersonal

_AT_ONCE = 3  # so that PostgreSQL reads and writes some batches while Python works on another

batches = impersonal(
    Table(
        "upgrade_batches",
        metadata,
        Column("id", BigInteger),
        Column("step", Text),
        Column("ids", ARRAY(Text)),
    ),
    "It is empty while nodes serve.",
)

Progress = Callable[[str, int], None]  # is told a step's name, and how many ids it has left


class UpgradeStep(NamedTuple):
    work: Callable[[Connection, Sequence[str]], None]
    in_order: bool = True  # otherwise several batches run at once


async def next_step(database: Database) -> str | None:
    rows = await database.execute(select(batches.c.step).order_by(batches.c.id).limit(1))
    return rows[0].step if rows else None


async def run_steps(database: Database, steps: Mapping[str, UpgradeStep], tell: Progress) -> None:
    """Returns once every step that was asked for is done, here or in another process."""
    while name := await next_step(database):
        step = steps[name]
        lanes = [
            asyncio.create_task(_run_lane(database, name, step, tell))
            for _ in range(1 if step.in_order else _AT_ONCE)
        ]
        try:
            await asyncio.gather(*lanes)
        finally:
            for lane in lanes:
                lane.cancel()
        # Waits for a batch that another process holds.
        await database.transact(
            partial(_do_batch, name, step._replace(in_order=True)), patient=True
        )


async def _run_lane(database: Database, name: str, step: UpgradeStep, tell: Progress) -> None:
    while left := await database.transact(partial(_do_batch, name, step), patient=True):
        tell(name, left)


def _do_batch(name: str, step: UpgradeStep, connection: Connection) -> int:
    """Returns how many ids were left before it. 0 if there was no batch to take."""
    own = batches.c.step == name
    first = select(batches.c.id, batches.c.ids).where(own).order_by(batches.c.id).limit(1)
    batch = connection.execute(first.with_for_update(skip_locked=not step.in_order)).first()
    if batch is None:
        return 0
    left = connection.scalar(select(func.sum(func.cardinality(batches.c.ids))).where(own))
    step.work(connection, batch.ids)
    connection.execute(delete(batches).where(batches.c.id == batch.id))
    return int(left or 0)
