"""Random play-outs beside python-chess's, and the cost of copying and folding."""

import time
import timeit
from collections.abc import Callable
from functools import partial
from random import Random

import chess

from benchmarks.figures import Figure
from benchmarks.rig import Rig
from benchmarks.rounds import alternate, usual
from benchmarks.scripts import SETUP, long_script
from citadels import engine

_SECONDS = 0.1  # for each side in a round


async def measure(rig: Rig) -> list[Figure]:
    sides = partial(_rate, citadels_play_out, Random(0)), partial(_rate, chess_play_out, Random(0))
    rounds = await alternate(9 if rig.quick else 41, *sides)
    ours, theirs = zip(*rounds, strict=True)
    ratios = [one / other for one, other in rounds]
    game, long = engine.Game.create(SETUP), long_script().events
    for turn in range(100):
        game.play(_any_move(game, Random(turn)))
    tenth = long[: len(long) // 10]
    fold, short_fold = _seconds(lambda: engine.fold(long)), _seconds(lambda: engine.fold(tenth))
    copying, growth = _seconds(game.state.successor), fold / short_fold
    return [
        usual("engine_moves_per_s", "Random moves", ours, "a second"),
        usual("python_chess_moves_per_s", "python-chess's", theirs, "a second").as_detail(),
        usual("engine_vs_python_chess", "That over python-chess's", ratios, "×", least=2.2),
        Figure("game_copy_us", "`Game.copy`", 1e6 * _seconds(game.copy), "µs", detail=True),
        Figure("state_copy_us", "Copying a state", 1e6 * copying, "µs", detail=True),
        Figure("fold_us", "Folding one event", 1e6 * fold / len(long), "µs", detail=True),
        Figure("fold_growth", "The long game's fold, over its first tenth's", growth, detail=True),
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


async def _rate(play_out: Callable[[Random], int], random: Random) -> float:
    """Moves for a second of CPU, in one round."""
    began, moves = time.process_time(), 0
    while (spent := time.process_time() - began) < _SECONDS:
        moves += play_out(random)
    return moves / spent


def _seconds(work: Callable[[], object]) -> float:
    """The least CPU time that one call takes."""
    timer = timeit.Timer(work, timer=time.process_time)
    calls = max(1, int(0.002 / timeit.timeit(work, number=1)))
    return min(timer.repeat(7, calls)) / calls
