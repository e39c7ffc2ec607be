import asyncio
import contextlib

from sqlalchemy import text

from citadels.eventstore import Unavailable
from tests.postgres import open_database, sql


async def test_a_transaction_given_up_at_any_step_costs_no_later_write(
    empty_database_url, monkeypatch
):
    """Its connection could go back to the pool in a mode in which nothing commits."""
    # psycopg then yields at every call, as it does on a busy node.
    monkeypatch.setattr("psycopg.waiting.MAX_BUSY_TIME", 0)
    sql(empty_database_url, "CREATE TABLE written (step integer)")
    loop, steps = asyncio.get_running_loop(), range(20)
    async with open_database(empty_database_url) as database:
        await database.execute(text("SELECT 1"))
        for step in steps:
            before = asyncio.all_tasks()
            caller = loop.create_task(database.transact(lambda connection: None))
            for _ in range(1 + step):
                await asyncio.sleep(0)
            working = asyncio.all_tasks() - before - {caller}
            for task in working:  # as its deadline would
                task.cancel()
            await asyncio.gather(*working, return_exceptions=True)
            with contextlib.suppress(Unavailable):
                await caller
            await database.execute(text(f"INSERT INTO written VALUES ({step})"))
    assert sql(empty_database_url, "SELECT step FROM written ORDER BY 1") == [(n,) for n in steps]
