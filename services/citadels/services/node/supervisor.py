"""Runs several nodes, the workers, behind the same ports, and replaces any that dies."""

import asyncio
import platform
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from citadels.services.node import totals
from citadels.services.node.link import Failed, Link, Metrics, MetricsWanted, Serving, Start
from citadels.services.node.running import Node
from citadels.services.node.settings import Settings
from citadels.services.ports import sockets
from citadels.services.runtime.background import Background
from citadels.services.runtime.logs import log

_STOP_SECONDS = 20  # for a worker to drain, before it is killed
_METRICS_SECONDS = 2
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 10  # before a replacement, longer each time one fails


class CannotStartWorkers(Exception):
    """One sentence that says why."""


def check(workers: int) -> None:
    if workers > 1 and platform.system() != "Linux":
        raise CannotStartWorkers(
            "More than one worker needs Linux, which spreads a port's connections over several"
            " processes. Here, run several nodes behind a proxy instead."
        )


@asynccontextmanager
async def run_workers(
    settings: Settings, command: Sequence[str], log_level: str
) -> AsyncIterator[Node]:
    """Serves for the length of the block, which begins once every worker listens.

    `command` runs a worker. It gets one more argument: the descriptor of its end of a `Link`.
    """
    with sockets.reserved(settings) as reserved:
        supervisor, background = _Supervisor(reserved, command, log_level), Background()
        try:
            for number in range(1, settings.workers + 1):
                background.start(supervisor.keep_worker(number))
            await supervisor.started
            yield Node.at(reserved, reserved.port, reserved.http_port, supervisor.database_is_up)
        finally:
            await background.stop()


class _Supervisor:
    def __init__(self, settings: Settings, command: Sequence[str], log_level: str) -> None:
        self._settings = settings
        self._command = command
        self._log_level = log_level
        self._serving: dict[Link, bool] = {}  # whether each worker has the database
        self._counts_of_the_dead = b""
        self.started: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def database_is_up(self) -> bool:
        return any(self._serving.values())

    async def keep_worker(self, number: int) -> None:
        """Keeps a worker running. When it is cancelled, it stops that worker and waits for it."""
        pause = _SHORTEST_PAUSE
        while True:
            try:
                served, cause = await self._run_worker(number)
            except OSError as error:
                served, cause = False, f"Worker {number} cannot be started: {error.strerror}."
            if not self.started.done():
                self.started.set_exception(CannotStartWorkers(cause))
            if self.started.cancelled() or self.started.exception():
                return
            log.error("worker ended", worker=number, cause=cause)
            pause = _SHORTEST_PAUSE if served else min(2 * pause, _LONGEST_PAUSE)
            await asyncio.sleep(pause)

    async def _run_worker(self, number: int) -> tuple[bool, str]:
        """Returns when the worker has ended: whether it ever served, and why it ended."""
        async with _worker(self._command) as (process, link):
            link.send(Start(number, self._settings, self._log_level))
            failure = await self._listen(link)
            if served := link in self._serving:
                del self._serving[link]
                dead = [self._counts_of_the_dead, totals.counts(link.metrics)]
                self._counts_of_the_dead = totals.totals(dead)
            status = await process.wait()
        how = f"signal {-status}" if status < 0 else f"status {status}"
        return served, failure or f"Worker {number} ended with {how}."

    async def _listen(self, link: Link) -> str:
        """Answers a worker until it has gone. Returns why it could not start, if it said."""
        failure, answers = "", Background()
        try:
            async for message in link.messages():
                match message:
                    case Serving(database_is_up):
                        self._serving[link] = database_is_up
                        if len(self._serving) == self._settings.workers and not self.started.done():
                            self.started.set_result(None)
                    case Failed(sentence):
                        failure = sentence
                    case MetricsWanted():
                        answers.start(self._send_totals(link))
        finally:
            await answers.stop()
        return failure

    async def _send_totals(self, asker: Link) -> None:
        await asyncio.gather(*(link.ask_for_metrics(_METRICS_SECONDS) for link in self._serving))
        living = [link.metrics for link in self._serving]
        asker.send(Metrics(totals.totals([*living, self._counts_of_the_dead])))


@asynccontextmanager
async def _worker(command: Sequence[str]) -> AsyncIterator[tuple[asyncio.subprocess.Process, Link]]:
    """A process that ends with the block. It ends by itself if this one is killed."""
    ours, theirs = socket.socketpair()
    with theirs:
        process = await asyncio.create_subprocess_exec(
            *command,
            str(theirs.fileno()),
            pass_fds=[theirs.fileno()],
            stdin=asyncio.subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C must reach the supervisor alone
        )
    link = await Link.over(ours)
    try:
        yield process, link
    finally:
        await link.close()  # which tells the worker to drain
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), _STOP_SECONDS)
        if process.returncode is None:
            process.kill()
            await process.wait()
