"""Where the figures were taken. It runs first, so its load average is other programs'."""

import os
import platform
import re
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.figures import Figure
from benchmarks.rig import Rig


async def measure(rig: Rig) -> list[Figure]:
    memory = psutil.virtual_memory().total / 2**30
    hardware = f"{_processor()}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}"
    postgres = rig.sql("SHOW server_version").split()[0]
    durability = rig.sql(
        "SELECT string_agg(format('`%s = %s`', name, setting), ', ' ORDER BY name)"
        " FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit')"
    )
    libraries = [f"{name} {version(name)}" for name in ("grpcio", "eventsourcing", "chess")]
    return [
        Figure("hardware", "Machine", hardware),
        Figure("python", "Python", f"{platform.python_version()}, with {', '.join(libraries)}"),
        Figure("postgres", "PostgreSQL", f"{postgres}, with {durability}"),
        Figure("load_average", "Load average before the run", os.getloadavg()[0]),
    ]


def _processor() -> str:
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return named[1]
    return platform.processor() or platform.machine()
