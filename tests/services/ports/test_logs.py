import asyncio
import gc
import subprocess
import sys

from citadels.eventstore import EventStore
from citadels.tables import play
from tests.services.stages import duel

CARELESS = """
import asyncio
from citadels.services.runtime import logs

async def fail(hand):
    raise ValueError(hand)

async def main(hand):
    asyncio.create_task(fail(hand))
    asyncio.get_running_loop().call_soon(int, hand)
    await asyncio.sleep(0.01)

logs.configure("info")
asyncio.run(main("castle" + "palace"))
"""


async def test_a_refused_move_whose_caller_hangs_up_is_not_logged(ann, ben, monkeypatch, caplog):
    asked, read, answer = await ann.now(await duel(ann, ben)), EventStore.read, play.answer
    tries = asyncio.Queue()

    async def slow_read(*arguments, **more):
        move.cancel()
        await asyncio.sleep(0.2)
        return await read(*arguments, **more)

    monkeypatch.setattr(EventStore, "read", slow_read)
    monkeypatch.setattr(play, "answer", lambda *call: tries.put_nowait(1) or answer(*call))
    move = asyncio.create_task(ann.answer(asked, "take_gold"))
    await tries.get()
    await tries.get()
    await ann.GetPlayer()
    gc.collect()
    assert "pick" not in caplog.text
    assert not [record for record in caplog.records if record.name == "asyncio"]


def test_what_asyncio_logs_of_a_fault_has_its_type_and_none_of_its_text():
    done = subprocess.run([sys.executable, "-c", CARELESS], capture_output=True, text=True)
    assert done.stderr.count("ValueError") == 2
    assert "castlepalace" not in done.stderr
