"""How each level chooses a move."""

from random import Random
from typing import NamedTuple

import numpy as np

from citadels.bots._expert.network import Batch, Floats, trained
from citadels.bots._expert.options import move_of
from citadels.bots._expert.race import RaceStakes, Tried, race
from citadels.bots._expert.search import Line, Stop
from citadels.bots._expert.worlds import LikelyWorlds, any_world
from citadels.engine import Knowledge, Move

SURPRISE = 0.15
"""How often a first-round pick passes over a clear favourite, so that rivals cannot count on it."""
CLEAR_FAVOURITE = 0.85
MOST_DISLIKE = 8
"""Beyond this gap in its logarithms, the policy tells no more about which move is better."""


class Stage(NamedTuple):
    """How the search goes at one stage of a game."""

    moves: int
    """How many are tried at most."""
    dislike: float
    """A move is tried if the policy's logarithm for it is within this of the favourite's."""
    passes: tuple[int, ...]
    """The worlds that each pass adds, for a pick or a target. Other moves need half as many."""
    stakes: RaceStakes


EARLY = Stage(4, 5, (8, 12, 18), RaceStakes(0.25, 0.0045, 0.022, 0.05))
MIDDLE = Stage(5, 7, (8, 12, 18, 24), RaceStakes(0.5, 0.006, 0.036, 0.1))
LATE = Stage(9, 20, (10, 16, 24, 36), RaceStakes(0.75, 0.005, 0.045, 0.14))


class Level(NamedTuple):
    network: str
    whim: float
    """How much chance goes into naming characters. At 1, it names each as often as its policy."""
    sloppiness: float = 0
    """The same for its other moves."""
    searches: bool = False


LEVELS = {
    "easy": Level("rival", whim=3, sloppiness=4.5),
    "normal": Level("player", whim=1, sloppiness=1),
    "hard": Level("player", whim=0.9, searches=True),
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
        del moves[policy.argmax()]
        policy = np.delete(policy, policy.argmax())
    whims = [level.whim if move.character else level.sloppiness for move in moves]
    noise = np.random.default_rng(random.getrandbits(64)).gumbel(size=len(moves))
    liking = (policy + whims * noise).astype(np.float32)
    if not level.searches:
        return moves[int(liking.argmax())]
    return search(knowledge, moves, liking, random, stop)[0].move


def search(
    knowledge: Knowledge,
    moves: list[Move],
    liking: Floats,
    random: Random,
    stop: Stop,
    at_least: int = 1,
) -> list[Tried]:
    """The moves that seem worth trying, best first. A move with no rival is tried in no world."""
    view = knowledge.view
    assert view
    assert view.prompt
    lacking = view.city_size - max(seat.city_count for seat in view.seats)
    stage = LATE if lacking <= 1 else MIDDLE if lacking <= 3 else EARLY
    dislike = liking.max() - liking
    count = max(at_least, min(stage.moves, int((dislike < stage.dislike).sum())))
    order = np.argsort(dislike, kind="stable")[:count]
    tried = [Tried(Line(moves[index]), view.prompt.seat) for index in order]
    if len(tried) == 1:
        return tried
    passes, stakes = stage.passes, stage.stakes
    if not any(each.move.character for each in tried):
        # Moves within a turn differ alike in every world, while picks and targets are gambles.
        passes = tuple(worlds // 2 for worlds in passes)
        stakes = stakes._replace(noise=stakes.noise / 2)
    capped = (-np.minimum(dislike[order], MOST_DISLIKE)).tolist()
    return race(tried, capped, stakes, LikelyWorlds(knowledge, random), passes, stop)
