import pytest
from sqlalchemy import text

from citadels.services.games import reminders
from citadels.services.notices import causes, gathering, looking
from citadels.services.notices.settings import SmtpServer
from citadels.services.runtime import jobs
from tests.services.notices.receivers import MailServer, PushService
from tests.waiting import until


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(reminders, "WAIT", 100)
    monkeypatch.setattr(jobs, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(looking, "SHARE_SECONDS", 0.02)
    monkeypatch.setattr(causes, "LOOK_AGAIN_SECONDS", 0.05)
    monkeypatch.setattr(causes, "END_SECONDS", 0.3)
    monkeypatch.setattr(gathering, "GATHER_SECONDS", 0)


@pytest.fixture
async def push():
    async with PushService() as service:
        yield service


@pytest.fixture
async def smtp():
    async with MailServer() as server:
        yield server


@pytest.fixture
def site(node, push, smtp):
    """`async with site() as anyone`: a node that sends to the test's own servers."""
    options = {"push_hosts": (push.origin,), "smtp": SmtpServer.at(smtp.url + "?from=a@site.test")}
    return lambda **more: node(**options | more)


@pytest.fixture
async def anyone(site):
    async with site() as caller:
        yield caller


@pytest.fixture
def settled(database):
    """`await settled()`: no reminder, entry of the feed or job is due or running."""
    busy = """
        SELECT 1 FROM games WHERE due_ms < date_part('epoch', now()) * 1000 + 1000
        UNION SELECT 1 FROM outbox
        UNION SELECT 1 FROM feed_head, unnest('{notices,ratings,profiles,tournaments}'::text[]) one
            WHERE position > coalesce((SELECT position FROM checkpoints WHERE name = one), 0)
        UNION SELECT 1 FROM jobs WHERE holder <> '' OR run_at < now() + interval '2 seconds'"""

    async def is_idle():
        return not await database.execute(text(busy))

    return lambda: until(is_idle)
