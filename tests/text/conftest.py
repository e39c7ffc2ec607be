import random
from pathlib import Path

import pytest

from citadels.engine import PRESETS, Game, Setup, fill
from tests.engine import scenarios

SCENARIO_FILES = [
    *sorted(Path(scenarios.__file__).with_name("cases").glob("*.toml")),
    Path(__file__).with_name("rare_moments.toml"),
]


def random_game(setup, seed):
    luck, game = random.Random(seed), Game.create(setup, seed)
    history = [(game.events[0], game.state)]
    while not game.over:
        offer = luck.choice(game.offers())
        blank = offer.blank
        chosen = luck.sample(blank.candidates, luck.randint(blank.min, blank.max)) if blank else ()
        history.append((game.play(fill(offer, chosen)), game.state))
    return history


@pytest.fixture(scope="package")
def histories():
    """Lists of (event, state after it): whole games, and the scenarios for the rare moments."""
    setups = [Setup(edition="classic", seats=seats) for seats in (2, 5)]
    setups += [Setup(seats=seats, random=True) for seats in range(2, 9)]
    setups += [Setup(seats=5, preset=preset, rank_nine=True) for preset in PRESETS]
    games = [random_game(setup, seed) for seed, setup in enumerate(setups)]
    cases = [case for path in SCENARIO_FILES for case in scenarios.load(path)]
    return games + [scenarios.Run(case).to_end().history for case in cases]
