"""The second stage: the network `player` improves by playing, with proximal policy optimisation."""

import gc
import logging
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np

from citadels.bots._expert.network import Floats, Indices, Network, sigmoid
from training.learning import Optimiser, Pass, copy, read, save, select
from training.selfplay import Experience, SelfPlay

GAMES_A_STEP, EPOCHS, BATCH = 200, 2, 2048
CHUNK = 256
"""How many decisions of a batch are worked on at a time. They fit the processor's cache."""
STEPS_A_CHECKPOINT = 20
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


class Schedule(NamedTuple):
    """One run of training. The rate of learning goes from the first of `rates` to the second."""

    games: int
    rates: tuple[float, float]
    seed: int
    jobs: int = 1
    duels: bool = False
    """Whether every game is a duel with the starting network, to find that network's weaknesses."""


def reinforce(start: Network, rival: Network, schedule: Schedule, folder: Path) -> Network:
    """Returns the mean of the last weights, which plays better than the very last.

    It keeps a checkpoint in the folder every `STEPS_A_CHECKPOINT` steps, and goes on from the
    latest. The checkpoints are also the league of past selves.
    """
    folder.mkdir(parents=True, exist_ok=True)
    saved = sorted(folder.glob("step-*.npz"))
    league, done = [start, *map(read, saved)], int(saved[-1].stem[5:]) if saved else 0
    player, mean = copy(league[-1]), copy(league[-1])
    optimiser, random = Optimiser(player), np.random.default_rng([schedule.seed, done])
    steps, games = -(-schedule.games // GAMES_A_STEP), min(schedule.games, GAMES_A_STEP)
    with ExitStack() as stack:
        workers = [
            stack.enter_context(
                ProcessPoolExecutor(
                    1, get_context("spawn"), _prepare, (rival, seed, schedule.duels)
                )
            )
            for seed in random.integers(2**62, size=schedule.jobs).tolist()
        ]

        def play() -> list[Future[Experience]]:
            past = start if schedule.duels else league[random.integers(len(league))]
            share = -(-games // schedule.jobs)
            return [worker.submit(_gather, copy(player), past, share) for worker in workers]

        playing = play() if done < steps else []
        for step in range(done + 1, steps + 1):
            experience = Experience.joined([each.result() for each in playing])
            playing = play() if step < steps else []  # the workers play on while this one learns
            rate = float(np.interp(step, (0, steps), schedule.rates))
            figures = _learn(player, optimiser, experience, rate, random)
            for name, weights in mean.weights.items():
                weights += max(0.05, 1 / (step - done)) * (player.weights[name] - weights)
            if step % STEPS_A_CHECKPOINT == 0 or step == steps:
                league.append(copy(mean))
                save(mean, folder / f"step-{step:06}.npz")
                log.info(
                    "Self-play: %d games; entropy %.2f, divergence %.3f, value error %.3f",
                    step * games,
                    *figures,
                )
    return mean


_selfplay: SelfPlay  # a worker's own


def _prepare(rival: Network, seed: int, duels: bool) -> None:
    global _selfplay
    gc.set_threshold(100_000)  # play makes many small objects and no cycles
    _selfplay = SelfPlay(rival, seed, duels)


def _gather(player: Network, past: Network, games: int) -> Experience:
    return _selfplay.gather(player, past, games)


def _learn(
    player: Network,
    optimiser: Optimiser,
    experience: Experience,
    rate: float,
    random: np.random.Generator,
) -> list[float]:
    """Takes some steps along the gradient, and returns the figures that are logged."""
    size = len(experience.chosen)
    for _ in range(EPOCHS):
        for part in np.array_split(random.permutation(size), max(1, size // BATCH)):
            chunks = np.array_split(part, max(1, len(part) // CHUNK))
            found, figures = zip(*[_gradients(player, experience, c) for c in chunks], strict=True)
            optimiser.step(
                {name: np.sum([each[name] for each in found], 0) for name in found[0]}, rate
            )
    return [*np.mean(figures, axis=0)]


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
