import asyncio
import contextlib

import pytest

from citadels.services.runtime import metrics
from citadels.services.runtime.background import Background
from citadels.services.runtime.jobs import JobKind, Jobs
from tests.postgres import open_database, pgbouncer, sql
from tests.waiting import until

COUNT = JobKind("count", int, attempts=2)


@pytest.fixture
def worker(database_url):
    """`async with worker(handler) as jobs`: a node's queue, which dies with the block."""

    @contextlib.asynccontextmanager
    async def started(handler, url=database_url, chore=None):
        background = Background()
        async with open_database(url) as database:
            jobs = Jobs(database, background)
            jobs.handle(COUNT, handler)
            if chore:
                jobs.every("chore", 3600, chore)
            jobs.start()
            try:
                yield jobs
            finally:
                await background.stop()

    return started


@pytest.fixture
def rows(database_url):
    return lambda what="key", where="true": sql(
        database_url, f"SELECT {what} FROM jobs WHERE {where} ORDER BY key"
    )


def hurry(url):
    sql(url, "UPDATE jobs SET run_at = now()")


async def test_two_nodes_behind_a_pooler_run_each_committed_job_once(
    worker, database, database_url, rows
):
    done = []

    async def count(key, payload):
        done.append((key, payload))

    def enter_all(connection):
        for n in range(40):
            COUNT.enter(connection, f"{n:02}", n)
        COUNT.enter(connection, "later", 0, after=3600)
        COUNT.cancel(connection, "39")

    def roll_back(connection):
        COUNT.enter(connection, "lost", 0)
        raise KeyError

    with pytest.raises(KeyError):
        await database.transact(roll_back)
    await database.transact(enter_all)
    with pgbouncer(database_url) as pooled:
        async with worker(count, pooled), worker(count, pooled):
            await until(lambda: rows() == [("later",)])
    assert sorted(done) == [(f"{n:02}", n) for n in range(39)]


async def test_a_key_has_one_job_which_runs_again_if_it_is_entered_while_it_runs(worker, rows):
    seen, go_on = [], asyncio.Event()

    async def count(key, payload):
        seen.append(payload)
        await go_on.wait()

    async with worker(count) as jobs:
        await jobs.enter(COUNT, "a", 1, after=3600)
        await jobs.enter(COUNT, "a", 2)
        await until(lambda: seen)
        await jobs.enter(COUNT, "a", 3)
        await jobs.enter(COUNT, "a", 4, after=3600)
        assert seen == [2]
        go_on.set()
        await until(lambda: not rows())
    assert seen == [2, 4]


async def test_a_job_is_tried_again_after_a_death_or_a_failure_until_its_attempts_are_spent(
    worker, database_url, rows
):
    seen = []

    async def hang(key, payload):
        seen.append("hang")
        await asyncio.Event().wait()

    async def fail(key, payload):
        seen.append("fail")
        raise KeyError

    async with worker(hang) as jobs:
        await jobs.enter(COUNT, "a", 1)
        await until(lambda: seen)
    assert rows(where="run_at > now() AND holder <> ''")
    hurry(database_url)
    async with worker(fail) as jobs:
        await until(lambda: rows("failures", "holder = ''") == [(2,)])
        hurry(database_url)
        jobs.wake()
        await until(lambda: not rows())
    assert seen == ["hang", "fail"]


async def test_a_recurring_job_keeps_its_time_through_a_restart_and_lag_is_measured(
    worker, database, database_url, rows
):
    done = []

    async def chore():
        done.append(True)

    async with worker(None, chore=chore):
        await until(lambda: rows(where="run_at > now() + interval '59 minutes'"))
    for n in range(5):  # one more than a node runs at once
        await database.run(lambda connection, n=n: COUNT.enter(connection, str(n), n, after=-100))
    async with worker(lambda *_: asyncio.Event().wait(), chore=chore):
        await until(lambda: metrics.JOB_LAG.labels("count")._value.get() >= 100)
        await until(lambda: len(rows(where="holder <> ''")) == 4)
    assert done == [True]
