"""How each level chooses a move."""

from random import Random
from typing import NamedTuple

import numpy as np

from citadels.bots._expert.network import Batch, Floats, trained
from citadels.bots._expert.options import move_of
from citadels.bots._expert.search import Stop, gumbel, try_moves, utilities
from citadels.bots._expert.worlds import any_world, likely_worlds
from citadels.engine import Knowledge, Move, View

EARLY_BREADTH, LATE_BREADTH = (4, 0.01), (5, 0.0005)
"""How many options are tried, and how little the policy may like one next to its favourite.

Near a game's end the policy overlooks more.
"""
POLICY_TRIES = 3
"""Results count for half when they come from so many worlds."""
POLICY_WEIGHT = 0.0028
"""The utility that one unit of the policy's logarithm is worth."""
SURPRISE = 0.15
"""How often a first-round pick passes over a clear favourite, so that rivals cannot count on it."""
CLEAR_FAVOURITE = 0.85


class Level(NamedTuple):
    network: str
    whim: float
    """How much chance goes into naming characters. At 1, it names each as often as its policy."""
    sloppiness: float = 0
    """The same for its other moves."""
    worlds: int = 0
    """How many sampled games each move is tried in, at each pass of the search."""


LEVELS = {
    "easy": Level("rival", whim=2, sloppiness=1.6),
    "normal": Level("player", whim=1, sloppiness=1),
    "hard": Level("player", whim=0.9, worlds=12),
}


def policy_moves(knowledge: Knowledge, network: str, random: Random) -> tuple[list[Move], Floats]:
    """The moves worth weighing, and the logarithm of the probability that a network gives each."""
    game = any_world(knowledge, random).playout()
    moves = [move_of(game.state, option, random) for option in game.options]
    return moves, trained(network).policy(Batch.of([game.rows()]))


def choose(knowledge: Knowledge, level: Level, random: Random, stop: Stop) -> Move:
    assert knowledge.view
    moves, policy = policy_moves(knowledge, level.network, random)
    opening = moves[0].verb == "pick" and knowledge.view.round == 1
    if opening and policy.max() > np.log(CLEAR_FAVOURITE) and random.random() < SURPRISE:
        policy = np.where(policy == policy.max(), policy.min() - 10, policy)
    naming = any(move.character for move in moves)
    whims = [(level.whim if m.character else level.sloppiness) * gumbel(random) for m in moves]
    liking = policy + np.array(whims, np.float32)
    if not level.worlds:
        return moves[int(liking.argmax())]
    stakes = _stakes(knowledge.view)
    most, least = EARLY_BREADTH if stakes == 1 else LATE_BREADTH
    likely = np.flatnonzero(policy > policy.max() + np.log(least))
    if len(likely) == 1:
        return moves[int(likely[0])]
    tried = likely[np.argsort(-liking[likely])[:most]]
    candidates: list[Move] = [moves[index] for index in tried]
    # Moves within a turn differ alike in every world, while picks and targets are gambles.
    passes = [level.worlds] * stakes if naming else [level.worlds // 2]
    return candidates[_race(knowledge, candidates, liking[tried], passes, random, stop)]


def _stakes(view: View) -> int:
    """From 1 to 3, as a city nears completion."""
    lacking = view.city_size - max(seat.city_count for seat in view.seats)
    return 3 if lacking <= 1 else 2 if lacking <= 3 else 1


def _race(
    knowledge: Knowledge,
    moves: list[Move],
    liking: Floats,
    passes: list[int],
    random: Random,
    stop: Stop,
) -> int:
    """Tries the moves in so many worlds at each pass, and drops those that are clearly behind."""
    racing, scores = np.arange(len(moves)), np.zeros((len(moves), 0), np.float32)
    for count in passes:
        worlds = likely_worlds(knowledge, count, random)
        more = try_moves(worlds, [moves[index] for index in racing], utilities, stop)
        if more is None:
            break
        scores = np.hstack([scores, more])
        gains, tries = scores - scores.mean(0), scores.shape[1]
        spread = float(gains.std(1, ddof=1).mean())
        trust = tries / (tries + POLICY_TRIES)
        worth = trust * gains.mean(1) + POLICY_WEIGHT * liking[racing]
        order = np.argsort(-worth)
        close = order[worth[order] >= worth.max() - 1.6 * trust * spread / tries**0.5]
        racing, scores = racing[close], scores[close]
        if len(racing) == 1:
            break
    return int(racing[0])
