"""Plays the games of `citadels simulate` and `compare`, in this process or in several."""

import hashlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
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
from citadels.tables.events import Stopped
from citadels.tables.simulated import history_of
from citadels.tables.table import Occupant, evolve

_MOST_GAMES_IN_A_BATCH = 10


class Outcome(NamedTuple):
    """How one game went. `seated` has each seat's bot."""

    seated: tuple[str, ...]
    result: Result
    moves: int
    rounds: int


class Crash(Exception):
    """A bot failed in the game of that number, from 1. The record ends at its last prompt."""

    def __init__(self, game: int, cause: str, file_name: str, record: bytes) -> None:
        super().__init__(game, cause, file_name, record)
        self.game, self.cause, self.file_name, self.record = game, cause, file_name, record


@dataclass(frozen=True)
class Simulation:
    """A series of games. Each depends on only the seed and its number, wherever it is played."""

    setup: Setup
    seatings: Sequence[tuple[str, ...]]
    """Each seat's bot. The games take these in turn."""
    seed: str
    records: Path | None = None
    paired: bool = False
    """Whether each deal is played in every seating."""

    def outcomes(self, games: int, jobs: int) -> Generator[Outcome, None, None]:
        """The outcomes in order, so that a failure is also the same for any number of jobs."""
        if jobs == 1:
            yield from map(self.play, range(games))
        else:
            yield from self._in_processes(games, min(jobs, games))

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
        return [self.play(number) for number in numbers]

    def play(self, number: int) -> Outcome:
        """The game of that number, from 0."""
        deal, turn = divmod(number, len(self.seatings))
        seated = self.seatings[turn]
        seeds = Random(ascii((self.seed, deal if self.paired else number)))
        seed = str(seeds.getrandbits(63)).encode()
        game = Game.create(self.setup, seed)
        try:
            play(game, [load(name, seeds.getrandbits(63)) for name in seated])
        except BotError as error:
            raise Crash(
                number + 1, str(error), *self._record(number, seed, seated, game)
            ) from error
        if self.records:
            name, record = self._record(number, seed, seated, game)
            write_whole(self.records / name, record)
        assert game.result
        return Outcome(seated, game.result, len(game.events) - 1, game.state.round)

    def _record(
        self, number: int, seed: bytes, seated: tuple[str, ...], game: Game
    ) -> tuple[str, bytes]:
        """A name for the game's file, and its content."""
        # A record knows only our own bots, so any other sits as a player of its name.
        names = {f"seat_{seat}": bot for seat, bot in enumerate(seated, 1) if bot not in BOTS}
        seats = [
            Occupant(bot=bot) if bot in BOTS else Occupant(f"seat_{seat}")
            for seat, bot in enumerate(seated, 1)
        ]
        game_id = hashlib.sha256(repr((seated, game.events)).encode()).hexdigest()[:16]
        history = history_of(self.setup, seed, seats, game.events)
        if not game.over:
            history.append(evolve(history[-1], Stopped("cancelled"), 0))
        return f"{number + 1:06}-{game_id}.jsonl", b"".join(records.write(game_id, history, names))


def _prepare_worker() -> None:
    sys.stdout = sys.stderr  # a bot's own prints must not mix with the results
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, with no traceback
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
