"""How well chances of winning foretell the winner."""

from collections.abc import Iterator
from importlib import import_module
from random import Random
from typing import NamedTuple

import numpy as np

from citadels.bots import load, play
from citadels.bots._expert.features.holdings import standings
from citadels.bots._expert.network import Floats
from citadels.bots._expert.outcome import share
from citadels.engine import Game, Setup
from citadels.review._chances import open_chances, real_worlds
from training import released

FORECASTERS = ("today", "release", "leader on points")
_BOTS = ("greedy", "normal")


class Forecast(NamedTuple):
    rounds_left: int
    said: Floats
    """A row for each of `FORECASTERS`, and a column for each seat."""
    won: Floats


def forecasts(games: int, seed: str) -> Iterator[Forecast]:
    """One from each round of four-seat games, in each of which one bot plays every seat."""
    released.install()
    judge = import_module("released.bots._expert.judge")
    for number in range(games):
        random = Random(f"{seed} {number}")
        bots = [load(_BOTS[number % len(_BOTS)], random.random().hex()) for _ in range(4)]
        game = play(Game.create(Setup(seats=4), random.random().hex()), bots)
        assert game.result
        won = np.array([share(game.result, seat) for seat in range(1, 5)], np.float32)
        worlds = [*real_worlds(game.events[:-1])]
        for round_ in range(1, game.state.round + 1):
            world = random.choice([each for each in worlds if each.state.round == round_])
            points = np.array([standing.points for standing in standings(world.state)])
            leading = points == points.max()
            said = [
                open_chances(world),
                judge.chances([world.playout()])[0],
                leading / leading.sum(),
            ]
            yield Forecast(game.state.round - round_, np.array(said, np.float32), won)


def report(found: list[Forecast]) -> Iterator[str]:
    yield f"Brier score, by rounds before the last: {', '.join(FORECASTERS)}"
    for left in range(5):
        group = [each for each in found if min(each.rounds_left, 4) == left]
        scores = np.array([((each.said - each.won) ** 2).sum(1) for each in group])
        means = ", ".join(f"{mean:.3f}" for mean in scores.mean(0))
        error = (scores[:, 0] - scores[:, 1]).std() / len(group) ** 0.5
        yield f"{left}{'+' * (left == 4)}: {means} (the first gap is good to ±{2 * error:.3f})"
    chances = np.concatenate([each.said[0] for each in found])
    wins = np.concatenate([each.won for each in found])
    fifths = np.minimum(4, (5 * chances).astype(int))
    for fifth in np.unique(fifths):
        within = fifths == fifth
        yield (
            f"{fifth / 5:.0%} to {(fifth + 1) / 5:.0%}: {within.sum()} chances, "
            f"{chances[within].mean():.1%} said, {wins[within].mean():.1%} won"
        )
    yield f"Of {(chances == 0).sum()} chances of 0, {(wins[chances == 0] > 0).sum()} won"
