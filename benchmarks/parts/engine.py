"""Random play-outs beside python-chess's, and the cost of copying and folding."""

import time
import timeit
from collections.abc import Callable
from random import Random

import chess

from benchmarks.figures import Figure
from benchmarks.rig import Rig
from benchmarks.scripts import SETUP, long_script
from citadels import engine

_SLICE = 0.1  # seconds: the two take turns, so that a busy moment slows both


async def measure(rig: Rig) -> list[Figure]:
    ours, theirs = _Tally(citadels_play_out), _Tally(chess_play_out)
    for _ in range(8 if rig.quick else 40):
        ours.play()
        theirs.play()
    ratio = ours.rate / theirs.rate
    game, long = engine.Game.create(SETUP), long_script().events
    for turn in range(100):
        game.play(_any_move(game, Random(turn)))
    tenth = long[: len(long) // 10]
    fold, short_fold = _seconds(lambda: engine.fold(long)), _seconds(lambda: engine.fold(tenth))
    return [
        Figure("engine_moves_per_s", "Our engine's moves", ours.rate, "a second"),
        Figure("python_chess_moves_per_s", "python-chess's", theirs.rate, "a second"),
        Figure("engine_vs_python_chess", "Ours over python-chess's", ratio, "×", least=1.2),
        Figure("game_copy_us", "`Game.copy`", 1e6 * _seconds(game.copy), "µs"),
        Figure("state_copy_us", "Copying a state", 1e6 * _seconds(game.state.successor), "µs"),
        Figure("fold_us", "Folding one event", 1e6 * fold / len(long), "µs"),
        Figure(
            "fold_growth", "Folding the long game, over its first tenth", fold / short_fold, "×"
        ),
    ]


def citadels_play_out(random: Random) -> int:
    game = engine.Game.create(SETUP, random.getrandbits(32))
    while not game.over:
        game.play(_any_move(game, random))
    return len(game.events) - 1


def chess_play_out(random: Random) -> int:
    # Not `is_game_over`, which would generate the moves a second time.
    board = chess.Board()
    while board.halfmove_clock < 150 and (moves := list(board.legal_moves)):
        board.push(random.choice(moves))
        if not board.halfmove_clock and board.is_insufficient_material():
            break
    return len(board.move_stack)


def _any_move(game: engine.Game, random: Random) -> engine.Move:
    offer = random.choice(game.offers())
    if blank := offer.blank:
        size = random.randint(blank.min, blank.max)
        return engine.fill(offer, random.sample(blank.candidates, size))
    return offer.move


class _Tally:
    def __init__(self, play_out: Callable[[Random], int]) -> None:
        self._play_out = play_out
        self._random = Random(0)
        self._moves = 0
        self._seconds = 0.0

    @property
    def rate(self) -> float:
        return self._moves / self._seconds

    def play(self) -> None:
        began = time.process_time()
        while (spent := time.process_time() - began) < _SLICE:
            self._moves += self._play_out(self._random)
        self._seconds += spent


def _seconds(work: Callable[[], object]) -> float:
    """The least CPU time that one call takes."""
    timer = timeit.Timer(work, timer=time.process_time)
    calls = max(1, int(0.002 / timeit.timeit(work, number=1)))
    return min(timer.repeat(7, calls)) / calls
