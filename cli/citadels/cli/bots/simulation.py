"""Plays the games of `citadels simulate`, in this process or in several."""

import hashlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

from citadels.bots import BOTS, BotError, load, play
from citadels.cli.errors import CommandError
from citadels.cli.files import write_whole
from citadels.engine import Game, Result, Setup
from citadels.tables import records
from citadels.tables.simulated import history_of
from citadels.tables.table import Seat

_MOST_GAMES_IN_A_BATCH = 10


class Outcome(NamedTuple):
    """How one game went. `seated` has each seat's bot."""

    seated: tuple[str, ...]
    result: Result
    moves: int
    rounds: int


@dataclass(frozen=True)
class Simulation:
    """A series of games. Each depends on only the seed and its number, wherever it is played."""

    setup: Setup
    bots: tuple[str, ...]
    seed: str
    records: Path | None = None

    def outcomes(self, games: int, jobs: int) -> Iterator[Outcome]:
        """The outcomes in order, so that a failure is also the same for any number of jobs."""
        if jobs == 1:
            return map(self._play, range(games))
        return self._in_processes(games, min(jobs, games))

    def _in_processes(self, games: int, jobs: int) -> Iterator[Outcome]:
        size = max(1, min(_MOST_GAMES_IN_A_BATCH, games // (8 * jobs)))
        pending = deque[Future[list[Outcome]]]()
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker)
        try:
            for first in range(0, games, size):
                pending.append(pool.submit(self._play_all, range(first, min(first + size, games))))
                if len(pending) > 4 * jobs:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        except BrokenProcessPool:
            raise CommandError(f"A process died while playing seed {self.seed}.") from None
        finally:
            pool.shutdown(cancel_futures=True)

    def _play_all(self, numbers: range) -> list[Outcome]:
        return [self._play(number) for number in numbers]

    def _play(self, number: int) -> Outcome:
        shift = -number % len(self.bots)
        seated = self.bots[shift:] + self.bots[:shift]
        seeds = Random(ascii((self.seed, number)))
        seed = str(seeds.getrandbits(63)).encode()
        try:
            bots = [load(name, seeds.getrandbits(63)) for name in seated]
            game = play(Game.create(self.setup, seed), bots)
        except BotError as error:
            raise CommandError(f"Game {number + 1} of seed {self.seed}: {error}") from error
        if self.records:
            self._save(self.records, number, seed, seated, game)
        assert game.result
        return Outcome(seated, game.result, len(game.events) - 1, game.state.round)

    def _save(
        self, folder: Path, number: int, seed: bytes, seated: tuple[str, ...], game: Game
    ) -> None:
        # A record knows only our own bots, so any other sits as a player of its name.
        names = {f"seat_{seat}": bot for seat, bot in enumerate(seated, 1) if bot not in BOTS}
        seats = [
            Seat(bot=bot) if bot in BOTS else Seat(f"seat_{seat}")
            for seat, bot in enumerate(seated, 1)
        ]
        game_id = hashlib.sha256(repr((seated, game.events)).encode()).hexdigest()[:16]
        lines = records.write(game_id, history_of(self.setup, seed, seats, game.events), names)
        write_whole(folder / f"{number + 1:06}-{game_id}.jsonl", b"".join(lines))


def _prepare_worker() -> None:
    sys.stdout = sys.stderr  # a bot's own prints must not mix with the results
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, with no traceback
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
