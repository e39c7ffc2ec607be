import signal

import psutil

from tests.operations.processes import running, until
from tests.services.callers import Refused


async def test_a_private_database_that_has_died_is_started_again(tmp_path):
    async with running(None, "--data-dir", tmp_path) as (_, anyone):
        ann = await anyone.player("Ann")
        first = int((tmp_path / "postgres" / "postmaster.pid").read_text().split()[0])
        psutil.Process(first).send_signal(signal.SIGQUIT)
        await until(lambda: psutil.Process(first).status() == psutil.STATUS_ZOMBIE)

        async def answers():
            try:
                return await ann.GetPlayer()
            except Refused:
                return None

        assert (await until(answers)).player.name == "Ann"
