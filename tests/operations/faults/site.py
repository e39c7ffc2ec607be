"""Two nodes on a PostgreSQL of their own, and the faults that can strike them."""

import asyncio
import contextlib
import random

from citadels.cli.postgres import PrivatePostgres
from tests.operations.faults.link import Link
from tests.operations.processes import Node
from tests.postgres import sql
from tests.services.callers import Refused
from tests.waiting import until


class Site:
    """Each fault is a method that returns once it has struck and the way to recovery is free."""

    def __init__(self, folder, patch):
        self._postgres = PrivatePostgres(folder)
        self._patch = patch
        self._stack = contextlib.AsyncExitStack()
        self._chooser = random.Random(0)
        self._serving = {}
        self._callers = {}
        self.nodes = []  # the killed ones too
        self.retries = 0
        self.wrong_refusals = set()

    async def __aenter__(self):
        async with contextlib.AsyncExitStack() as self._stack:
            self.url = self._stack.enter_context(self._postgres).url
            assert sql(self.url, "SHOW fsync") == [("on",)]
            self.links = [await self._stack.enter_async_context(Link(self.url)) for _ in range(2)]
            await asyncio.gather(self._start(0), self._start(1))
            self._stack = self._stack.pop_all()
        return self

    async def __aexit__(self, *_):
        for node in self._serving.values():
            node.process.kill()
        await self._stack.aclose()

    async def insist(self, work):
        """Awaits `work(caller)` on a node taken at random, and again until it succeeds."""
        while True:
            try:
                return await work(self._callers[self._chooser.randrange(2)])
            except Refused as refusal:
                if refusal.reason not in ("", "DATABASE_UNAVAILABLE"):  # none: the node has gone
                    self.wrong_refusals.add((refusal.reason, refusal.sentence))
            self.retries += 1
            await asyncio.sleep(0.05)

    async def kill_node(self, place):
        self._serving[place].process.kill()
        await self._serving[place].exited()
        await self._start(place)

    async def crash_postgres(self, _):
        await asyncio.to_thread(self._postgres.stop, immediate=True)
        await asyncio.to_thread(self._postgres.start)

    async def cut_connections(self, place):
        self.links[place].cut()

    async def cut_before_commit(self, place):
        await self._doom(place, "request")

    async def cut_after_commit(self, place):
        await self._doom(place, "reply")

    async def _doom(self, place, part):
        self.links[place].doom = part
        await until(lambda: self.links[place].doom is None)

    async def _start(self, place):
        node = self._stack.enter_context(Node(self.links[place].url, patch=self._patch))
        self.nodes.append(node)
        self._serving[place] = await node.ready()
        self._callers[place] = await self._stack.enter_async_context(node.calling())
