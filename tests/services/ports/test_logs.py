import asyncio
import gc
import subprocess
import sys

from citadels.eventstore import EventStore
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
    asked, given_up = await ann.now(await duel(ann, ben)), asyncio.Event()

    async def endless_read(*arguments, **more):  # which checks the refusal against the store
        move.cancel()
        try:
            await asyncio.Future()
        finally:
            given_up.set()

    monkeypatch.setattr(EventStore, "read", endless_read)
    move = asyncio.create_task(ann.answer(asked, "take_gold"))
    await given_up.wait()
    await ann.GetPlayer()
    gc.collect()
    assert "pick" not in caplog.text
    assert not [record for record in caplog.records if record.name == "asyncio"]


def test_what_asyncio_logs_of_a_fault_has_its_type_and_none_of_its_text():
    done = subprocess.run([sys.executable, "-c", CARELESS], capture_output=True, text=True)
    assert done.stderr.count("ValueError") == 2
    assert "castlepalace" not in done.stderr
