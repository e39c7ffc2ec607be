"""Processes of low priority, for work that would hold up the event loop.

The standard library's pool fails every job when one process dies, and outlives a killed parent.
"""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from citadels.services.runtime import worker
from citadels.services.runtime.background import Background
from citadels.services.runtime.fairness import FairQueue, Party, QueuePlace
from citadels.services.runtime.limits import Turns
from citadels.services.runtime.logs import log

T = TypeVar("T")

JOB_SECONDS = 60  # a process that takes longer over one job is killed
_REST_SECONDS = 5  # after a process that could not start
_LOST = (OSError, EOFError, TimeoutError)


class JobFailed(Exception):
    """The job raised an exception, or its process died. The pool has logged which."""


class _Job(NamedTuple):
    message: bytes
    result: asyncio.Future[Any]
    place: QueuePlace


class ProcessPool:
    """Starts up to `size` processes as jobs need them. Each first calls `prepare`.

    Parties take turns, and one party leaves a process for the others if there are several.
    """

    def __init__(
        self, size: int, niceness: int, prepare: Callable[[], None], background: Background
    ) -> None:
        self._size = size
        self._niceness = niceness
        self._prepare = prepare
        self._background = background
        self._places = FairQueue(Turns(max(1, size - 1), total=size))
        self._jobs: asyncio.Queue[_Job] = asyncio.Queue()
        self._processes = self._busy = 0
        self._tried = asyncio.Event()

    async def run(self, party: Party, job: Callable[[], T]) -> T:
        """Calls a function that can be pickled. A job that is cancelled in time never begins."""
        message = worker.pack(job)
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put_nowait(_Job(message, result, await self._places.enter(party)))
        self._grow()
        return await result

    async def warm_up(self, seconds: float) -> None:
        """Waits at most that long for the pool's very first process to start, or to fail to."""
        if not self._tried.is_set():
            self._grow(least=1)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._tried.wait(), seconds)

    def _grow(self, least: int = 0) -> None:
        while self._processes < min(self._size, max(least, self._busy + self._jobs.qsize())):
            self._processes += 1
            self._background.start(self._live())

    async def _live(self) -> None:
        """The life of one process."""
        process, ready = None, False
        try:
            process = await self._spawn()
            await _exchange(process, worker.pack(self._prepare))
            ready = True
            self._tried.set()
            await self._work(process)
        except (*_LOST, JobFailed) as error:
            log.warning("thinking process lost", error=type(error).__name__, started=ready)
        finally:
            if process is not None:
                with suppress(ProcessLookupError):
                    process.kill()
                await process.wait()
        if not ready:
            self._tried.set()
            while not self._jobs.empty():
                _close(self._jobs.get_nowait())
            await asyncio.sleep(_REST_SECONDS)
        self._processes -= 1
        self._grow()

    async def _spawn(self) -> Process:
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", worker.__name__, str(self._niceness)),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            start_new_session=True,  # for its own priority, and since Ctrl-C is for the node
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )

    async def _work(self, process: Process) -> None:
        while True:
            job = await self._jobs.get()
            if process.returncode is not None:
                self._jobs.put_nowait(job)
                raise EOFError
            self._busy += 1
            try:
                if not job.result.done():
                    with suppress(JobFailed, asyncio.InvalidStateError):
                        job.result.set_result(await _exchange(process, job.message))
            finally:
                self._busy -= 1
                _close(job)


async def _exchange(process: Process, message: bytes) -> object:
    assert process.stdin
    assert process.stdout
    async with asyncio.timeout(JOB_SECONDS):
        process.stdin.write(message)
        [length] = worker.LENGTH.unpack(await process.stdout.readexactly(worker.LENGTH.size))
        result, trace = pickle.loads(await process.stdout.readexactly(length))
    if trace:
        log.error("thinking failed", **trace)
        raise JobFailed
    return result


def _close(job: _Job) -> None:
    """Gives up the job's place, and fails it unless it has a result."""
    job.place.leave()
    if not job.result.done():
        job.result.set_exception(JobFailed())
        job.result.exception()  # otherwise asyncio logs it when the caller has gone
