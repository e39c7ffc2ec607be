"""A server of its own with a leaderboard, for the tests of clients."""

import time

import grpc
import pytest

from citadels.v1.lobby_pb2 import CreatePlayerRequest
from citadels.v1.lobby_pb2_grpc import LobbyServiceStub
from tests.postgres import fresh_database
from tests.servers import serving
from tests.services.ratings.results import GREEDY, all_counted, enter, register

NAMES = ["<b>Ada</b> [red]", "W" * 32, *(f"Player {number}" for number in range(3, 23))]


@pytest.fixture(scope="module")
def ranked_server(postgres_url, migrated_template):
    """Ranks all of `NAMES`. The first always won, and the second is a program."""
    with fresh_database(postgres_url, migrated_template) as url, serving(url) as running:
        requests = [CreatePlayerRequest(name=name, program=name == NAMES[1]) for name in NAMES]
        with grpc.insecure_channel(running.address) as channel:
            create = LobbyServiceStub(channel).CreatePlayer
            best, *others = [create(request).player.id for request in requests]
        register(url, best, *others)
        others.insert(1, GREEDY)
        tables = [[best, *others[first : first + 7]] for first in (0, 7, 14, 15)]
        upsets = [[best, *table[:0:-1]] for table in tables]
        enter(url, *(tables + upsets + tables) * 3)
        while not all_counted(url):
            time.sleep(0.05)
        yield running
