import asyncio

import pytest

from citadels.client import Client
from tests.client.tables import against_a_bot


@pytest.mark.parametrize("waiting", ["call", "stream"])
async def test_closing_stops_what_is_waiting_to_retry(server, relay, relayed, waiting, caplog):
    game_id = (await against_a_bot(relayed)).game_id
    relay.refusing = True
    relay.cut()
    work = relayed.create_game() if waiting == "call" else anext(relayed.watch_game(game_id))
    task = asyncio.ensure_future(work)
    while not any("Trying again" in message for message in caplog.messages):  # noqa: ASYNC110
        await asyncio.sleep(0)

    await relayed.close()
    relay.refusing = False
    await asyncio.wait([task])
    assert task.cancelled()
    async with Client(server.address, token=relayed.token) as direct:
        assert [game.id async for game in direct.list_games(mine=True)] == [game_id]
