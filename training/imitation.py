"""The first stage: the network `rival` learns to foresee the moves of `greedy` and its habits."""

import logging
from random import Random

import numpy as np
from msgspec.structs import replace

from citadels.bots._expert.network import Batch, Floats, Indices, Network, Rows, sigmoid
from citadels.bots._expert.options import Option
from citadels.bots._expert.outcome import utility
from citadels.engine import Move, view
from training.learning import Optimiser, Pass, select, untrained
from training.tables import any_rival, new_game

EPOCHS, BATCH, RATE = 3, 1024, 6e-3

log = logging.getLogger(__name__)


def imitate(games: int, seed: int) -> Network:
    examples, chosen, outcomes = _examples(games, Random(seed))
    random = np.random.default_rng(seed)
    network = untrained(select(examples, random.permutation(len(chosen))[:50_000]), random)
    optimiser = Optimiser(network)
    parts = max(1, len(chosen) // BATCH)
    for epoch in range(EPOCHS):
        losses = []
        for done, part in enumerate(np.array_split(random.permutation(len(chosen)), parts)):
            batch = select(examples, part)
            forward, taken = Pass(network, batch), batch.starts + chosen[part]
            d_scores = np.exp(forward.policy)
            d_scores[taken] -= 1
            d_values = 0.3 * (sigmoid(forward.values) - outcomes[part])
            left = 1 - (epoch + done / parts) / EPOCHS
            optimiser.step(forward.gradients(d_values, d_scores), RATE * left)
            losses.append(-forward.policy[taken].mean())
        log.info(
            "Imitation: epoch %d of %d decisions, loss %.3f",
            epoch + 1,
            len(chosen),
            np.mean(losses),
        )
    return network


def _examples(games: int, random: Random) -> tuple[Batch, Indices, Floats]:
    decisions: list[Rows] = []
    chosen: list[int] = []
    outcomes: list[float] = []
    for _ in range(games):
        game = new_game(random)
        state = game.state
        bots = [any_rival(random, len(state.seats)) for _ in state.seats]
        movers = []
        while seat := state.seat:
            move = bots[seat - 1].choose(view(state, seat))
            decisions.append(game.rows())
            chosen.append(_nearest(game.options, move))
            movers.append(seat)
            game.play(move)
            game.skip_forced()
        assert state.result
        outcomes += [utility(state.result, seat) for seat in movers]
    return Batch.of(decisions), np.array(chosen), np.array(outcomes, np.float32)


def _nearest(options: list[Option], move: Move) -> int:
    bare = replace(move, items=())
    fitting = [index for index, (offer, _) in enumerate(options) if offer.move == bare]
    return min(fitting, key=lambda index: abs(options[index][1] - len(move.items)))
