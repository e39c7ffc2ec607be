"""Tries each of a seat's moves in the same worlds, and plays on to its next round."""

from collections.abc import Callable, Sequence
from math import log
from random import Random

import numpy as np

from citadels.bots._expert.features.codes import RANK
from citadels.bots._expert.network import Batch, Floats, sigmoid, trained
from citadels.bots._expert.outcome import utility
from citadels.bots._expert.playout import Playout
from citadels.bots._expert.worlds import World
from citadels.engine import Move

Stop = Callable[[], bool]
Scorer = Callable[[Sequence[Playout], int], Floats]

STRONG_RIVALS = 0.25
"""The share of worlds in which rivals play as the expert does, and not as `greedy`."""


def never() -> bool:
    return False


def utilities(games: Sequence[Playout], seat: int) -> Floats:
    """What each game is worth to the seat, which must be the one to move unless it is over."""
    worth = np.array([utility(g.state.result, seat) if g.state.result else 0 for g in games], "f")
    if running := [index for index, game in enumerate(games) if not game.state.over]:
        tables = [games[index].table_row(seat) for index in running]
        worth[running] = sigmoid(trained("player").values(tables))
    return worth


def try_moves(
    worlds: Sequence[World], moves: Sequence[Move], scorer: Scorer, stop: Stop = never
) -> Floats | None:
    """A score for each move (a row) in each world (a column), or None if it was stopped."""
    seat, first_round = worlds[0].state.seat or 0, worlds[0].state.round
    whims = [_Whims(world.seed) for world in worlds]
    games = [
        (world.playout(), each) for _ in moves for world, each in zip(worlds, whims, strict=True)
    ]
    for index, (game, _) in enumerate(games):
        game.play(moves[index // len(worlds)])
    running = games
    while running:
        if stop():
            return None
        movers: dict[str, list[tuple[Playout, _Whims]]] = {"player": [], "rival": []}
        for game, each in running:
            game.skip_forced()
            state = game.state
            if not (state.over or (state.seat == seat and state.round > first_round)):
                movers["player" if state.seat == seat or each.strong else "rival"].append(
                    (game, each)
                )
        for name, group in movers.items():
            if group:
                _move(name, group)
        running = movers["player"] + movers["rival"]
    return scorer([game for game, _ in games], seat).reshape(len(moves), len(worlds))


class _Whims(dict[tuple[int, str, int], float]):
    """How each seat of one world leans to each character, alike whichever move is being tried."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed + 1)
        self.strong = self._random.random() < STRONG_RIVALS

    def __missing__(self, key: tuple[int, str, int]) -> float:
        whim = self[key] = gumbel(self._random)
        return whim


def gumbel(random: Random) -> float:
    """Noise such that the highest of some logarithms, each plus this, is a fair draw."""
    return -log(random.expovariate(1) + 1e-12)


def _move(network: str, games: list[tuple[Playout, _Whims]]) -> None:
    batch = Batch.of([game.rows() for game, _ in games])
    noise = [
        whims[game.state.seat or 0, move.verb, RANK[move.character]]
        if (move := offer.move).character
        else 0.0
        for game, whims in games
        for offer, _ in game.options
    ]
    chosen = batch.best(trained(network).policy(batch) + np.array(noise, np.float32))
    for (game, _), index in zip(games, chosen.tolist(), strict=True):
        game.take(index)
