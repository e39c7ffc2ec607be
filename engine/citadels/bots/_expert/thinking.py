"""How each level chooses a move."""

from random import Random
from typing import NamedTuple

import numpy as np

from citadels.bots._expert.network import Batch, Floats, trained
from citadels.bots._expert.options import move_of
from citadels.bots._expert.search import Stop, gumbel, try_moves, utilities
from citadels.bots._expert.worlds import any_world, likely_worlds
from citadels.engine import Knowledge, Move, View

CANDIDATES = 3
LEAST_LIKELY = 0.04
"""An option that the policy likes less than this, next to its favourite, is not tried."""
POLICY_WEIGHT = 0.006
"""The utility that one unit of the policy's logarithm is worth."""


class Level(NamedTuple):
    network: str
    whim: float
    """How much chance goes into naming characters. At 1, it names each as often as its policy."""
    sloppiness: float = 0
    """The same for its other moves."""
    playouts: int = 0
    """At most, for one decision."""


LEVELS = {
    "easy": Level("rival", whim=2, sloppiness=1.6),
    "normal": Level("player", whim=1, sloppiness=1),
    "hard": Level("player", whim=0.9, playouts=96),
}


def policy_moves(knowledge: Knowledge, network: str, random: Random) -> tuple[list[Move], Floats]:
    """The moves worth weighing, and the logarithm of the probability that a network gives each."""
    game = any_world(knowledge, random).playout()
    moves = [move_of(game.state, option, random) for option in game.options]
    return moves, trained(network).policy(Batch.of([game.rows()]))


def choose(knowledge: Knowledge, level: Level, random: Random, stop: Stop) -> Move:
    assert knowledge.view
    moves, policy = policy_moves(knowledge, level.network, random)
    whims = [
        (level.whim if move.character else level.sloppiness) * gumbel(random) for move in moves
    ]
    liking = policy + np.array(whims, np.float32)
    likely = np.flatnonzero(policy > policy.max() + np.log(LEAST_LIKELY))
    tried = likely[np.argsort(-liking[likely])[:CANDIDATES]]
    budget = int(level.playouts * _stakes(knowledge.view, moves[tried[0]]))
    if len(tried) < 2 or budget < 4 * len(tried) or stop():
        return moves[int(liking.argmax())]
    candidates: list[Move] = [moves[index] for index in tried]
    return candidates[_search(knowledge, candidates, liking[tried], budget, random, stop)]


def _stakes(view: View, move: Move) -> float:
    """The share of the budget that a decision gets. Play-outs tell most near the game's end."""
    lacking = view.city_size - max(seat.city_count for seat in view.seats)
    return (1 if move.character else 0.5) * (1 if lacking <= 2 else 0)


def _search(
    knowledge: Knowledge, moves: list[Move], liking: Floats, budget: int, random: Random, stop: Stop
) -> int:
    """Tries all the moves with half of the budget, and the best two with the rest, if need be."""
    racing, scores = np.arange(len(moves)), np.zeros((len(moves), 0), np.float32)
    for _ in range(2):
        worlds = likely_worlds(knowledge, budget // 2 // len(racing), random)
        more = try_moves(worlds, [moves[index] for index in racing], utilities, stop)
        if more is None:
            break
        scores = np.hstack([scores, more])
        gains = scores - scores.mean(0)
        spread = float(gains.std(1, ddof=1).mean())
        noise, expected = spread**2 / scores.shape[1], (0.004 + 0.35 * spread) ** 2
        trust = expected / (expected + noise)
        worth = trust * gains.mean(1) + (1 - trust / 2) * POLICY_WEIGHT * liking[racing]
        best = np.argsort(-worth)[:2]
        racing, scores = racing[best], scores[best]
        if worth[best[0]] - worth[best[1]] > 2 * trust * noise**0.5:
            break
    return int(racing[0])
