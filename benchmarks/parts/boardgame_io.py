"""The CPU for a stored move on `Play`, beside boardgame.io's on the same PostgreSQL."""

import asyncio
import os
import subprocess
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import psutil
from psycopg.conninfo import conninfo_to_dict

from benchmarks.daemons import lay_for_daemons
from benchmarks.figures import Figure
from benchmarks.loads import AT_ONCE, Playing
from benchmarks.meter import Meter, Usage
from benchmarks.rig import ROOT, Miscount, Rig, program
from benchmarks.rounds import alternate, usual
from benchmarks.scripts import script
from benchmarks.wires import Wires

_FOLDER = ROOT / "benchmarks" / "boardgame_io"
# Its cost grows with a match's log, so its matches must stay shorter than our games.
_ROUNDS, _MOVES_EACH = 9, 8
_OUR_MOVES = 350
_STORED = """SELECT sum((state ->> '_stateID')::int) FROM "Games" """


async def measure(rig: Rig) -> list[Figure]:
    _install()
    with rig.node() as node:
        async with Wires(node.address) as wires, _their_side(rig) as theirs:
            matches = await lay_for_daemons(wires, [script(n) for n in range(2 * AT_ONCE)])
            ours = Playing(node, matches, _OUR_MOVES)
            _, _, *rounds = await alternate(2 + _ROUNDS, ours, theirs)
    return beside_boardgame_io([(1000 * one.cpu, 1000 * other.cpu) for one, other in rounds])


def beside_boardgame_io(rounds: Sequence[tuple[float, float]]) -> list[Figure]:
    """From our milliseconds for a move and theirs, in each round."""
    costs, shares = [theirs for _, theirs in rounds], [ours / theirs for ours, theirs in rounds]
    times = [1 / share for share in shares]
    return [
        usual("boardgame_io_move_cpu_ms", "boardgame.io's CPU for a move", costs, "ms"),
        usual("boardgame_io_cpu_vs_ours", "That over ours", times, "×", least=6),
        usual("move_cpu_vs_boardgame_io", "Ours over boardgame.io's", shares, "×").as_detail(),
    ]


class _TheirSide:
    def __init__(self, rig: Rig, server: psutil.Process, load: asyncio.subprocess.Process) -> None:
        self._rig = rig
        self._server = server
        self._load = load
        self._made = 0

    async def __call__(self) -> Usage:
        """The cost of a move in one round."""
        assert self._load.stdin
        meter, moves = Meter(self._server, self._rig.postgres), AT_ONCE * _MOVES_EACH
        self._load.stdin.write(b"%d\n" % _MOVES_EACH)
        await _line(self._load)
        await asyncio.sleep(0.25)  # it shows a move before it stores it
        usage = meter.read()
        self._made += moves
        if (stored := self._rig.sql(_STORED)) != self._made:
            raise Miscount(f"boardgame.io showed {self._made} moves, and stored {stored}.")
        return usage.each(moves)


def _install() -> None:
    if not (_FOLDER / "node_modules").exists():
        command = [program("npm"), "install", "--silent", "--no-audit", "--no-fund"]
        subprocess.run([*command, "--ignore-scripts"], cwd=_FOLDER, check=True)


@asynccontextmanager
async def _their_side(rig: Rig) -> AsyncIterator[_TheirSide]:
    at = conninfo_to_dict(rig.url)
    async with _node("server.js", at["host"], at["port"], at["user"], at["dbname"]) as server:
        port = await _line(server)
        async with _node("load.js", port, AT_ONCE) as load:
            await _line(load)
            yield _TheirSide(rig, psutil.Process(server.pid), load)


@asynccontextmanager
async def _node(*arguments: object) -> AsyncIterator[asyncio.subprocess.Process]:
    process = await asyncio.create_subprocess_exec(
        program("node"),
        *map(str, arguments),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=_FOLDER,
        env=os.environ | {"NODE_ENV": "production"},
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def _line(process: asyncio.subprocess.Process) -> str:
    assert process.stdout
    if line := await process.stdout.readline():
        return line.decode().strip()
    raise ChildProcessError("boardgame.io or its load stopped early.")
