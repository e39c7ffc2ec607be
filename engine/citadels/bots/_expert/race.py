"""Tries a seat's moves in more and more worlds, until more would hardly change its choice."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from citadels.bots._expert import judge
from citadels.bots._expert.network import Floats
from citadels.bots._expert.playout import Playout
from citadels.bots._expert.search import Line, Stop, never, play_out, utilities
from citadels.bots._expert.worlds import LikelyWorlds, World
from citadels.engine import Move

LEAST_PROMISE = 0.0005
"""A move is dropped once knowing its true score would gain less than this on average."""
TRUST = 0.7
"""The most that worlds can count against the policy, since the networks that score them err too."""

_NORMAL = NormalDist()


class Tried:
    """What came of one line in some worlds."""

    def __init__(self, line: Line, seat: int) -> None:
        assert line.first
        self.line, self.seat = line, seat
        self.move: Move = line.first
        self.worlds: list[World] = []
        self.games: list[Playout] = []
        self.chances: Floats = np.zeros(0, np.float32)
        """The seat's chance of winning each game."""
        self.utilities: Floats = np.zeros(0, np.float32)

    def in_first(self, count: int) -> "Tried":
        """The same in only the first `count` worlds."""
        part = Tried(self.line, self.seat)
        part.worlds, part.games = self.worlds[:count], self.games[:count]
        part.chances, part.utilities = self.chances[:count], self.utilities[:count]
        return part


def try_more(tried: Sequence[Tried], worlds: Sequence[World], stop: Stop = never) -> bool:
    """Tries each line in those worlds too. False if it was stopped, which adds nothing."""
    games = play_out(worlds, [each.line for each in tried], stop)
    if games is None:
        return False
    chances, worths = judge.chances(games)[:, tried[0].seat - 1], utilities(games, tried[0].seat)
    for index, each in enumerate(tried):
        own = slice(index * len(worlds), (index + 1) * len(worlds))
        each.worlds += worlds
        each.games += games[own]
        each.chances = np.append(each.chances, chances[own])
        each.utilities = np.append(each.utilities, worths[own])
    return True


class RaceStakes(NamedTuple):
    """How moves tend to differ at one stage of a game, in the units of `_scores`."""

    chance_share: float
    """The weight of the chance of winning in a score. The rest is the less noisy `utility`."""
    policy_weight: float
    """The lead that one unit of the policy's logarithm promises."""
    doubt: float
    """The standard deviation of a lead around that promise."""
    noise: float
    """The usual standard deviation of a lead from world to world."""


def race(
    tried: list[Tried],
    liking: Sequence[float],
    stakes: RaceStakes,
    likely: LikelyWorlds,
    passes: Sequence[int],
    stop: Stop,
) -> list[Tried]:
    """The moves, best first. `liking` has the policy's logarithms, from the highest down.

    Each pass adds its number of worlds, for the moves that may still turn out best.
    """
    likings = dict(zip(tried, liking, strict=True))
    racing, dropped = tried, list[Tried]()
    for count in passes:
        if len(racing) == 1 or not try_more(racing, likely.draw(count), stop):
            break
        leader = racing[0]
        for other in racing[1:]:
            if _lead(other, leader, likings, stakes).mean > 0:
                leader = other
        leads = {o: _lead(o, leader, likings, stakes) for o in racing if o is not leader}
        others = sorted(leads, key=lambda other: -leads[other].mean)
        racing = [leader, *[other for other in others if _promise(leads[other]) > LEAST_PROMISE]]
        dropped = [other for other in others if other not in racing] + dropped
    return racing + dropped


def _scores(tried: Tried, stakes: RaceStakes) -> Floats:
    return tried.utilities + np.float32(stakes.chance_share) * (tried.chances - tried.utilities)


def _lead(move: Tried, over: Tried, likings: dict[Tried, float], stakes: RaceStakes) -> NormalDist:
    """By how much one move is better than another: the policy's guess, updated by the worlds."""
    leads = _scores(move, stakes) - _scores(over, stakes)
    guess = stakes.policy_weight * (likings[move] - likings[over])
    # The usual noise counts as two more worlds, since a few may all agree by luck.
    variance = (float(leads.var()) * len(leads) + 2 * stakes.noise**2) / (len(leads) + 1)
    trust = stakes.doubt**2 / (stakes.doubt**2 + variance / len(leads))
    mean = guess + TRUST * trust * (float(leads.mean()) - guess)
    return NormalDist(mean, stakes.doubt * (1 - trust) ** 0.5)


def _promise(lead: NormalDist) -> float:
    """The mean of a lead where it is positive, and 0 elsewhere."""
    z = lead.mean / lead.stdev
    return lead.mean * _NORMAL.cdf(z) + lead.stdev * _NORMAL.pdf(z)
