"""What a test can change in a node's process, before the node starts."""

import asyncio
import signal

from citadels.eventstore import EventStore
from citadels.services import follower


def acknowledge_before_commit():
    append, pending = EventStore.append, set()

    async def hasty(*arguments, **options):
        pending.add(asyncio.create_task(append(*arguments, **options)))

    EventStore.append = hasty


def never_sweep():
    """Leaves hints as the only way for a watcher to learn of another node's move."""
    follower.SWEEP_SECONDS = 10**6


def nohup():
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
