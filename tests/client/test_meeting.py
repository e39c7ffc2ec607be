"""Programs that look for games, and that are invited to them."""

import asyncio
from datetime import timedelta
from functools import partial

import pytest

from citadels.client import Client, seek
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import GAME_STATE_OPEN, GAME_STATE_RUNNING, TableOptions
from tests.client.test_daemon import First, running
from tests.waiting import until


@pytest.fixture
async def other(server, client):
    await client.create_player("Ann")
    async with Client(server.address) as other:
        await other.create_player("Ben")
        yield other


def duel(seconds):
    """The server is shared, so each test has a time limit, and so a pool, of its own."""
    return {"setup": Setup(seats=2), "time_limit": timedelta(seconds=seconds)}


async def test_a_cancelled_search_gives_up_its_seat(client, other):
    shown = []
    searching = asyncio.create_task(seek(client, **duel(701), on_wait=shown.append))
    await until(lambda: shown)
    searching.cancel()
    with pytest.raises(asyncio.CancelledError):
        await searching
    assert (await other.find_game(**duel(701))).game.state == GAME_STATE_OPEN


async def test_a_daemon_accepts_an_invitation_and_seeks_up_to_its_limit(client, other):
    options = TableOptions(
        private=True, start_when_full=True, invited=[(await client.get_player()).id]
    )
    invited = (await other.create_game(Setup(seats=2), options)).game
    async with running(client, First, max_games=3, seek=partial(seek, client, **duel(702))):
        async for update in other.watch_game(invited.id):
            if update.game.state == GAME_STATE_RUNNING:
                break
        found = [await seek(other, **duel(702)) for _ in range(2)]
        await asyncio.sleep(1.5)
        assert {game.id async for game in client.list_games(mine=True)} == {
            game.id for game in (invited, *found)
        }
