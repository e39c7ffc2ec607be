"""The plans that PostgreSQL really ran, as its `auto_explain` module logs them."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks.rig import Rig

_GROWING = ("events", "games", "listings", "summaries")


def prepare(rig: Rig) -> None:
    """Lets `scans` see the connections that are made from now on."""
    rig.sql("ALTER DATABASE bench SET session_preload_libraries = auto_explain")
    rig.sql("ALTER DATABASE bench SET auto_explain.log_format = json")
    rig.sql("ALTER DATABASE bench SET auto_explain.log_analyze = on")
    rig.sql("ALTER DATABASE bench SET auto_explain.log_buffers = on")
    rig.sql("ALTER DATABASE bench SET auto_explain.log_nested_statements = on")


@contextmanager
def scans(rig: Rig, tables: Collection[str] = _GROWING) -> Iterator[dict[str, int]]:
    """Once the block ends: each way that it used the tables, and the most pages for one."""
    pages: dict[str, int] = {}
    log = rig.cluster.data_dir / "postgres.log"
    logged = log.stat().st_size
    rig.sql("ALTER SYSTEM SET auto_explain.log_min_duration = 0")
    rig.sql("SELECT pg_reload_conf()")
    try:
        yield pages
    finally:
        rig.sql("ALTER SYSTEM RESET auto_explain.log_min_duration")
        rig.sql("SELECT pg_reload_conf()")
    for entry in log.read_bytes()[logged:].decode().split("plan:\n")[1:]:
        explained, _ = json.JSONDecoder().raw_decode(entry.lstrip())
        for step in _steps(explained["Plan"]):
            if step.get("Relation Name") in tables:
                kind = step.get("Operation", step["Node Type"])
                name = f"{kind} on `{step.get('Index Name', step['Relation Name'])}`"
                touched = step["Shared Hit Blocks"] + step["Shared Read Blocks"]
                pages[name] = max(touched, pages.get(name, 0))


def _steps(plan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield plan
    for inner in plan.get("Plans", ()):
        yield from _steps(inner)
