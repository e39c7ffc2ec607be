"""The second stage: the network `player` improves by playing, with proximal policy optimisation."""

import logging
from collections.abc import Iterator

import numpy as np

from citadels.bots._expert.network import Floats, Indices, Network, sigmoid
from training.learning import Optimiser, Pass, copy, select
from training.selfplay import Experience, SelfPlay

GAMES_A_STEP, EPOCHS, BATCH = 150, 2, 2048
CHUNK = 256
"""A batch is worked through so many decisions at a time, which fit the processor's cache."""
CLIP = 0.25
ADVANTAGE_SCALE = 12
VALUE_WEIGHT = 6
ENTROPY, BLUFF_ENTROPY = 0.02, 0.06
"""The reward for varied play, which is greater where rivals gain by foreseeing it."""

log = logging.getLogger(__name__)


def softened(network: Network) -> Network:
    """A copy that is less sure of its moves, so that it tries others."""
    network = copy(network)
    network.weights["query"] *= 0.5
    network.weights["query_bias"] *= 0.5
    return network


def reinforce(
    player: Network, rival: Network, games: int, seed: int, rates: tuple[float, float]
) -> Iterator[Network]:
    """Trains `player` in place, at a rate that goes from the first to the second.

    Now and then it yields the mean of the recent weights, which plays better than the last.
    """
    selfplay, optimiser = SelfPlay(player, rival, seed), Optimiser(player)
    random, mean = np.random.default_rng(seed), copy(player)
    steps = -(-games // GAMES_A_STEP)
    for step in range(1, steps + 1):
        experience = selfplay.gather(min(games, GAMES_A_STEP))
        size, rate = len(experience.chosen), float(np.interp(step, (0, steps), rates))
        for _ in range(EPOCHS):
            for part in np.array_split(random.permutation(size), max(1, size // BATCH)):
                chunks = np.array_split(part, max(1, len(part) // CHUNK))
                found, figures = zip(
                    *[_gradients(player, experience, c) for c in chunks], strict=True
                )
                optimiser.step(
                    {name: np.sum([each[name] for each in found], 0) for name in found[0]}, rate
                )
        for name, weights in mean.weights.items():
            weights += max(0.05, 1 / step) * (player.weights[name] - weights)
        if step % 10 == 0 or step == steps:
            log.info(
                "Self-play: %d games, %.1f%% won alone at four seats; "
                "entropy %.2f, divergence %.3f, value error %.3f",
                selfplay.games,
                100 * np.mean(selfplay.lone_wins or [0]),
                *np.mean(figures, axis=0),
            )
            yield mean


def _gradients(
    player: Network, experience: Experience, part: Indices
) -> tuple[dict[str, Floats], tuple[float, ...]]:
    """The gradient for some decisions, and the figures that are logged."""
    batch = select(experience.batch, part)
    forward, starts = Pass(player, batch), batch.starts
    taken, chances = starts + experience.chosen[part], np.exp(forward.policy)
    change = forward.policy[taken] - experience.log_chances[part]
    ratio, advantage = np.exp(np.minimum(change, 1)), ADVANTAGE_SCALE * experience.advantages[part]
    push = advantage * ratio * np.where(advantage > 0, ratio < 1 + CLIP, ratio > 1 - CLIP)
    d_scores = chances * push.repeat(batch.counts)
    d_scores[taken] -= push
    entropy = -np.add.reduceat(chances * forward.policy, starts)
    bonus = ENTROPY + (BLUFF_ENTROPY - ENTROPY) * experience.bluffs[part]
    d_scores += (
        bonus.repeat(batch.counts) * chances * (forward.policy + entropy.repeat(batch.counts))
    )
    errors = sigmoid(forward.values) - experience.targets[part]
    figures = entropy.mean(), np.mean(ratio - 1 - change), errors.std()
    return forward.gradients(VALUE_WEIGHT * errors, d_scores), figures
