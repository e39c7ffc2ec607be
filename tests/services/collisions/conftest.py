import asyncio

import pytest

from citadels.review import _advice, _chances
from citadels.services.presenting import feed, updates
from citadels.services.review import reviews
from citadels.services.runtime import projectors
from citadels.services.runtime.pool import ProcessPool
from citadels.services.sharing import drawing
from tests.services.notices.conftest import _short_waits, push, settled

__all__ = ["_short_waits", "push", "settled"]


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    """Pools work in a thread, reviews hardly search, and a picture is the text of its subject."""
    monkeypatch.setattr(ProcessPool, "run", lambda pool, party, job: asyncio.to_thread(job))
    monkeypatch.setattr(drawing, "draw", lambda subject: repr(subject).encode())
    monkeypatch.setattr(projectors, "_APPLY_REST", 0.02)
    monkeypatch.setattr(reviews, "_READ_SECONDS", 0.05)
    monkeypatch.setattr(_advice, "never", lambda: True)
    for name in "SCREENING", "CONFIRMING":
        monkeypatch.setattr(_advice, name, 2)
    monkeypatch.setattr(_chances, "JUDGED_WORLDS", 2)
    for module in feed, updates:
        monkeypatch.setattr(module, "KEPT_SECONDS", 0)


@pytest.fixture
async def anyone(node, push):
    async with node(push_hosts=(push.origin,)) as caller:
        yield caller
