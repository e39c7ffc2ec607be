import contextlib

import grpc
import pytest

from citadels.services.node.maintenance import Maintenance
from citadels.services.node.run import run_node
from citadels.services.node.settings import Settings
from citadels.services.runtime.limits import Limits
from citadels.tables.clock import Timing
from tests.services.callers import Caller


@pytest.fixture
def node(database_url):
    """`async with node(...) as anyone`: a node on the test's database, and a caller of it."""

    @contextlib.asynccontextmanager
    async def started(timing=None, url=database_url, limits=None, **more):
        timing, limits = Timing(**{"bot_pace": 0, **(timing or {})}), Limits.named(limits or {})
        more = {"port": 0, "http_port": 0, **more}
        settings = Settings(url, timing=timing, limits=limits, **more)
        async with (
            run_node(settings) as running,
            grpc.aio.insecure_channel(running.address) as channel,
        ):
            anyone = Caller(channel)
            anyone.node = running
            yield anyone

    return started


@pytest.fixture
async def anyone(node):
    """A caller with no token, of a node with a database of its own."""
    async with node() as caller:
        yield caller


@pytest.fixture
async def ann(anyone):
    return await anyone.player("Ann")


@pytest.fixture
async def ben(anyone):
    return await anyone.player("Ben")


@pytest.fixture
async def eve(anyone):
    """A player with no seat."""
    return await anyone.player("Eve")


@pytest.fixture
async def operator(database):
    """What the operator's commands do, on the test's database."""
    return await Maintenance.of(database)


@pytest.fixture
def appoint(operator):
    """`await appoint(eve)` makes Eve a moderator, and returns her."""

    async def appointed(player):
        await operator.players.set_moderator(player.id, moderator=True)
        return player

    return appointed


@pytest.fixture
async def mod(anyone, appoint):
    return await appoint(await anyone.player("Mod"))
