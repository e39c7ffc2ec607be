"""`python -m benchmarks`."""

import argparse
import asyncio
import gc
import json
import os
import resource
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import uvloop

from benchmarks import capacity
from benchmarks.figures import Figure, table, with_rows
from benchmarks.parts import (
    boardgame_io,
    daemons,
    disk,
    encoding,
    engine,
    first_load,
    growth,
    history,
    idle,
    latency,
    length,
    machine,
    memory,
    moves,
    nodes,
    notices,
    overload,
    ratings,
    spectators,
    spread,
    store,
    thinking,
    tournament,
    upgrade,
)
from benchmarks.rig import ROOT, MissingProgram, Rig
from citadels.cli.operating.database import private_database

QUICK = {
    "moves": moves.measure,
    "spectators": spectators.measure,
    "latency": latency.measure,
    "idle": idle.measure,
    "store": store.measure,
    "engine": engine.measure,
}
PARTS = {
    "machine": machine.measure,
    **QUICK,
    "encoding": encoding.measure,
    "boardgame_io": boardgame_io.measure,
    "daemons": daemons.measure,
    "nodes": nodes.measure,
    "spread": spread.measure,
    "disk": disk.measure,
    "memory": memory.measure,
    "history": history.measure,
    "overload": overload.measure,
    "length": length.measure,
    "growth": growth.measure,
    "ratings": ratings.measure,
    "notices": notices.measure,
    "upgrade": upgrade.measure,
    "tournament": tournament.measure,
    "thinking": thinking.measure,
    "first_load": first_load.measure,
}

_PAGE = ROOT / "docs" / "performance.md"
_NOT_ON_THE_PAGE = frozenset({"machine", "encoding", "history", "length", "growth", "ratings"})
_PART_SECONDS = 1800


def main() -> None:
    options = _options()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_240), most_files))
    with (
        tempfile.TemporaryDirectory(prefix="citadels-bench-") as folder,
        private_database(Path(folder), attach=False, create=True) as cluster,
    ):
        rig = Rig(cluster, options.quick, options.peer, options.profiler)
        found = uvloop.run(_run(rig, options.parts or [*(QUICK if options.quick else PARTS)]))
    if found.keys() >= capacity.SOURCES:
        found["capacity"] = capacity.plan(one for part in found.values() for one in part)
    if options.json:
        figures = [one for part in found.values() for one in part]
        print(json.dumps({key: value for one in figures for key, value in one.entries.items()}))
    else:
        print("\n\n".join(f"## {name}\n\n{table(figures)}" for name, figures in found.items()))
    if options.update_docs:
        for name in found.keys() - _NOT_ON_THE_PAGE:
            _PAGE.write_text(with_rows(_PAGE.read_text("utf-8"), name, found[name]), "utf-8")


async def _run(rig: Rig, names: Sequence[str]) -> dict[str, list[Figure]]:
    found = {}
    for name in names:
        began = time.perf_counter()
        # A collection among the load's many streams would pass for the server's delay.
        gc.collect()
        gc.disable()
        try:
            with rig.fresh_database():
                async with asyncio.timeout(_PART_SECONDS):
                    found[name] = await PARTS[name](rig)
            print(f"{name}: {time.perf_counter() - began:.0f} s", file=sys.stderr)
        except MissingProgram as need:
            print(f"{name}: skipped, as {need}", file=sys.stderr)
    return found


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Measures the server, and prints Markdown tables."
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--json", action="store_true", help="print one object instead")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--quick", action="store_true", help=f"a short run of {', '.join(QUICK)}")
    length.add_argument("--update-docs", action="store_true", help="rewrite the page's rows too")
    parser.add_argument(
        "--peer",
        default=os.environ.get("CITADELS_BENCH_PEER", ""),
        metavar="COMMAND",
        help="a harness of your own for boardgame.io, run once by moves. Its last line is JSON with"
        " the CPU for a move in node_ms_move and pg_ms_move (or CITADELS_BENCH_PEER)",
    )
    parser.add_argument(
        "--profiler",
        default="",
        metavar="COMMAND",
        help="runs while moves or spectators are measured, with {pid} as the server's process",
    )
    options = parser.parse_args()
    known = QUICK if options.quick else PARTS
    for name in options.parts:
        if name not in known:
            parser.error(f"{name!r} is not one of: {', '.join(known)}")
    return options


if __name__ == "__main__":
    main()
