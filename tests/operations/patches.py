"""What a test can change in a node's process, before the node starts."""

import asyncio
import signal

from citadels.eventstore import EventStore
from citadels.services.games import follower
from citadels.tables import events


def acknowledge_before_commit():
    """Writes players' moves behind its answers, and reads its own writes, so only a fault tells."""
    append, read, pending = EventStore.append, EventStore.read, set()

    async def hasty_append(store, game_id, revision, new, *more):
        writing = append(store, game_id, revision, new, *more)
        event = events.decode(new[0].format, new[0].payload)
        if isinstance(event, events.Moved) and event.mover == "player":
            pending.add(asyncio.create_task(writing))
        else:
            await writing

    async def patient_read(*arguments, **options):
        if pending:
            await asyncio.wait(pending)
        return await read(*arguments, **options)

    EventStore.append, EventStore.read = hasty_append, patient_read


def never_sweep():
    """Leaves hints as the only way for a watcher to learn of another node's move."""
    follower.SWEEP_SECONDS = 10**6


def nohup():
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
