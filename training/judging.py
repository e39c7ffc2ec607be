"""The last stage: the network `judge` learns each seat's chance, from games between equals."""

import logging
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from citadels.bots._expert.judge import judged, table_rows, tables_batch
from citadels.bots._expert.network import Batch, Floats, Network
from citadels.bots._expert.outcome import share
from training.learning import Optimiser, Pass, copy
from training.selfplay import sample_moves
from training.tables import new_game

SEEN = 0.12
"""The share of positions that are looked at."""
TRACE = 0.8
GAMES_A_STEP, STEPS, RATE = 100, 8, 5e-4

log = logging.getLogger(__name__)


class Played(NamedTuple):
    """Each seat's row at some positions of a game, and each seat's part of the win."""

    positions: list[list[bytes]]
    outcome: list[float]


def games_between_equals(networks: list[Network], games: int, seed: int) -> Iterator[list[Played]]:
    """Lots of games. In each lot, one of the networks plays every seat."""
    random, noise = Random(seed), np.random.default_rng(seed)
    for lot in range(-(-games // GAMES_A_STEP)):
        tables = [new_game(random) for _ in range(min(games, GAMES_A_STEP))]
        played = [Played([table_rows(game)], []) for game in tables]
        while running := [i for i, game in enumerate(tables) if not game.state.over]:
            batch = Batch.of([tables[i].rows() for i in running])
            chosen = sample_moves(batch, networks[lot % len(networks)].policy(batch), noise)
            for index, option in zip(running, chosen.tolist(), strict=True):
                game = tables[index]
                game.take(option)
                game.skip_forced()
                if result := game.state.result:
                    played[index].outcome.extend(share(result, s.number) for s in game.state.seats)
                elif random.random() < SEEN:
                    played[index].positions.append(table_rows(game))
        yield played


def train_judge(start: Network, player: Network, rival: Network, games: int, seed: int) -> Network:
    judge, random = copy(start), np.random.default_rng(seed)
    optimiser, recent = Optimiser(judge), list[Played]()
    for lot, played in enumerate(games_between_equals([player, player, rival], games, seed)):
        recent = [*recent[-5 * GAMES_A_STEP :], *played]
        positions = [rows for game in recent for rows in game.positions]
        targets = [target for game in recent for target in _targets(judge, game)]
        for _ in range(STEPS):
            part = random.integers(len(positions), size=400).tolist()
            batch = tables_batch([positions[i] for i in part])
            forward = Pass(judge, batch)
            errors = np.exp(batch.log_softmax(forward.values))
            errors -= np.concatenate([targets[i] for i in part])
            optimiser.step(forward.gradients(errors), RATE * (1 - lot * GAMES_A_STEP / games))
        if lot % 10 == 0:
            log.info("Judge: %d games, error %.3f", (lot + 1) * GAMES_A_STEP, errors.std())
    return judge


def _targets(judge: Network, game: Played) -> list[Floats]:
    """For each position, a blend of what the judge says of the later ones, and the outcome."""
    said = judged(judge, tables_batch(game.positions)).reshape(len(game.positions), -1)
    targets = [np.array(game.outcome, np.float32)]
    for later in said[:0:-1]:
        targets.append(TRACE * targets[-1] + (1 - TRACE) * later)
    return targets[::-1]
