import pytest

from citadels.client import Client
from tests.relay import Relay


@pytest.fixture
async def client(server):
    async with Client(server.address) as client:
        yield client


@pytest.fixture
async def relay(server):
    async with Relay(server.address) as relay:
        yield relay


@pytest.fixture
async def relayed(relay):
    """A client that reaches the server through `relay`."""
    async with Client(relay.address) as client:
        yield client
