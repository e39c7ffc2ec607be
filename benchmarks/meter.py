"""Wall time, and the CPU time of everything that takes part."""

import contextlib
import time
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    """Seconds. CPU time is user and system time together, of all threads."""

    wall: float
    server: float
    postgres: float
    load: float

    @property
    def cpu(self) -> float:
        """What the service costs: the server's CPU and PostgreSQL's."""
        return self.server + self.postgres

    def each(self, count: float) -> "Usage":
        return Usage(*(seconds / count for seconds in self))


class Meter:
    """Runs from when it is made. The load is this process. Those `beside` count as the server."""

    def __init__(
        self,
        server: psutil.Process | None,
        postgres: psutil.Process | None,
        *beside: psutil.Process,
    ) -> None:
        self._processes = server, postgres, *beside
        self._began = self._now()

    def read(self) -> Usage:
        return Usage(*(now - then for now, then in zip(self._now(), self._began, strict=True)))

    def _now(self) -> Usage:
        server, postgres, *beside = (family_cpu(one) if one else 0 for one in self._processes)
        return Usage(time.perf_counter(), server + sum(beside), postgres, time.process_time())


def family_cpu(parent: psutil.Process) -> float:
    """The CPU seconds of a process and its children, living or ended."""
    while True:
        before, living = parent.cpu_times(), 0.0
        for child in parent.children():
            with contextlib.suppress(psutil.NoSuchProcess):
                living += sum(child.cpu_times()[:4])
        after = parent.cpu_times()
        if before[2:4] == after[2:4]:  # otherwise a child ended meanwhile, and may be counted twice
            return sum(after[:4]) + living
