"""Two nodes on a PostgreSQL with a synchronous standby, and the faults that can strike them."""

import asyncio
import contextlib
import math
import random
import time
from dataclasses import dataclass
from functools import partial

from citadels.cli.postgres import PrivatePostgres
from citadels.eventstore import Database
from tests.operations.faults.link import Link
from tests.operations.processes import Node
from tests.postgres import sql
from tests.replicas import back_up, configure, promote, restore, standby_of
from tests.services.callers import Refused
from tests.waiting import until

# With no reason, the node has gone.
_PASSING = "", "DATABASE_UNAVAILABLE", "DATABASE_WENT_BACK", "OVERLOADED"
_DEADLINE = 2
_WAITING = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'"


@dataclass
class Restore:
    """Which events a restore may lose: those past these revisions, until it is done."""

    revisions: dict
    done_at: float = math.inf


class Site:
    """Each fault is a method that returns once it has struck and the way to recovery is free."""

    def __init__(self, folder, patch):
        self._folder = folder
        self._patch = partial(_hurry, patch)
        self._stack = contextlib.AsyncExitStack()
        self._chooser = random.Random(0)
        self.serving = {}
        self.callers = {}
        self.nodes = []  # the killed ones too
        self.retries = 0
        self.wrong_refusals = set()
        self.restores = []
        self.steady = asyncio.Lock()  # held from a backup to its restore

    async def __aenter__(self):
        async with contextlib.AsyncExitStack() as self._stack:
            self._primary = self._stack.enter_context(PrivatePostgres(self._folder / "one"))
            assert sql(self._primary.url, "SHOW fsync") == [("on",)]
            sql(self._primary.url, "CREATE DATABASE games")
            configure(self._primary.url, wal_keep_size="256MB")
            self._standby = standby_of(self._primary, self._folder / "other", self._stack)
            self.links = [await self._stack.enter_async_context(Link(self.url)) for _ in range(2)]
            await asyncio.gather(self._start(0), self._start(1))
            self._stack = self._stack.pop_all()
        return self

    async def __aexit__(self, *_):
        for node in self.serving.values():
            node.process.kill()
        await self._stack.aclose()

    @property
    def url(self):
        return _database(self._primary)

    def may_lose(self, game_id, note, opened=0):
        """Whether a restore excuses the loss of this update, on a stream `opened` at that time."""
        return any(
            note.revision > one.revisions.get(game_id, math.inf)
            and max(note.time, opened) <= one.done_at
            for one in self.restores
        )

    async def insist(self, work, expecting=None):
        """Awaits `work(caller)` on a node taken at random, and again until it succeeds."""
        while True:
            try:
                return await work(self.callers[self._chooser.randrange(2)])
            except Refused as refusal:
                if refusal.reason == expecting:
                    raise
                if refusal.reason not in _PASSING:
                    self.wrong_refusals.add((refusal.reason, refusal.sentence))
            self.retries += 1
            await asyncio.sleep(0.05)

    async def kill_node(self, place):
        self.serving[place].process.kill()
        await self.serving[place].exited()
        await self._start(place)

    async def crash_postgres(self, _):
        await asyncio.to_thread(self._primary.stop, immediate=True)
        await asyncio.to_thread(self._primary.start)

    async def cut_connections(self, place):
        self.links[place].cut()

    async def cut_before_commit(self, place):
        await self._doom(place, "request")

    async def cut_after_commit(self, place):
        await self._doom(place, "reply")

    async def silence_connections(self, place):
        self.links[place].freeze()

    async def route_to_standby(self, place):
        """As a proxy might, for a moment. It leaves those connections open."""
        link = self.links[place]
        link.target = _database(self._standby)
        link.cut()
        await asyncio.sleep(0.2)
        link.target = self.url

    async def stop_standby(self, _):
        await self._hold_commits()
        await asyncio.to_thread(self._standby.start)

    async def fail_over(self, _):
        """The primary dies with commits that the standby lacks, after nodes gave up on them."""
        await self._hold_commits()
        await asyncio.sleep(_DEADLINE + 0.3)
        await asyncio.to_thread(self._primary.stop, immediate=True)
        await asyncio.to_thread(self._standby.start)
        await asyncio.to_thread(promote, self._standby)
        old, self._primary = self._primary, self._standby
        for link in self.links:
            link.target = self.url
        old.__exit__()
        self._standby = await asyncio.to_thread(
            standby_of, self._primary, old.data_dir, self._stack
        )

    async def restore_backup(self, _):
        """Swaps in a backup under the nodes. Games go on from it to the swap, and lose that."""
        server, file = self._primary.url, self._folder / "backup"
        async with self.steady:
            running = "SELECT game_id, revision FROM games WHERE due_ms IS NOT NULL"
            self.restores.append(Restore(dict(await asyncio.to_thread(sql, self.url, running))))
            for link in self.links:
                link.past_hints.clear()
            await back_up(self.url, file)
            await asyncio.to_thread(sql, server, "CREATE DATABASE restored")
            await restore(_database(self._primary, "restored"), file)
            await asyncio.to_thread(sql, server, "DROP DATABASE games WITH (FORCE)")
            self.restores[-1].done_at = time.time() * 1000
            await asyncio.to_thread(sql, server, "ALTER DATABASE restored RENAME TO games")
            for link in self.links:  # these carry the events that are lost
                link.stale_hints, link.stale_times = list(link.past_hints), 30

    async def _hold_commits(self):
        await asyncio.to_thread(self._standby.stop)
        await until(lambda: asyncio.to_thread(sql, self._primary.url, _WAITING))

    async def _doom(self, place, part):
        self.links[place].doom = part
        await until(lambda: self.links[place].doom is None)

    async def _start(self, place):
        """As a service manager does, it starts a node again whose database was too slow."""
        for tries_left in 2, 1, 0:
            node = self._stack.enter_context(Node(self.links[place].url, patch=self._patch))
            try:
                self.serving[place] = await node.ready()
                break
            except AssertionError:
                if not tries_left or "did not answer in time" not in node.err:
                    raise
        self.nodes.append(node)
        self.callers[place] = await self._stack.enter_async_context(node.calling())


def _database(server, name="games"):
    return server.url.replace("/postgres?", f"/{name}?")


def _hurry(patch):
    """Halves a node's deadline, which several faults have to wait out."""
    Database.__init__.__kwdefaults__["timeout"] = _DEADLINE
    if patch:
        patch()
