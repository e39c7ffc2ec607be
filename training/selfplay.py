"""Many games at once, between the network that learns and the one that imitates `greedy`."""

from collections import deque
from random import Random
from typing import NamedTuple

import numpy as np

from citadels.bots._expert.network import Batch, Floats, Indices, Network, Rows, sigmoid
from citadels.bots._expert.outcome import share, utility
from citadels.engine import offers
from training.tables import any_rival, new_game

AT_ONCE = 64
ADVANTAGE_TRACE, VALUE_TRACE = 0.8, 0.9
"""How far a decision answers for what follows: the lambda of each estimate."""


class Decision(NamedTuple):
    rows: Rows
    chosen: int
    log_chance: float
    value: float
    bluffs: bool
    """Whether it names a character, so that rivals gain by foreseeing it."""


class Experience(NamedTuple):
    batch: Batch
    chosen: Indices
    log_chances: Floats
    advantages: Floats
    targets: Floats
    bluffs: Floats


class Table:
    """One game, and the decisions of the seats that learn."""

    def __init__(self, random: Random) -> None:
        self.game = new_game(random)
        seats = len(self.game.state.seats)
        learners = random.sample(range(1, seats + 1), random.choice([1, 1, 2, 2, seats]))
        if seats == 2 and random.random() < 0.4:
            learners = learners[:1]
        self.decisions: dict[int, list[Decision]] = {seat: [] for seat in learners}
        rivals = {seat: any_rival(random, seats) for seat in range(1, seats + 1)}
        self._habits = {
            s: rival for s, rival in rivals.items() if rival.picks and s not in learners
        }
        self.rows: Rows
        self.play_to_a_choice()

    def play_to_a_choice(self) -> None:
        game, state = self.game, self.game.state
        game.skip_forced()
        while (seat := state.seat or 0) in self._habits and (
            move := self._habits[seat].habitual(offers(state), state.at(seat).characters)
        ):
            game.play(move)
            game.skip_forced()
        if not state.over:
            self.rows = game.rows()


class SelfPlay:
    """Games go on from one call of `gather` to the next."""

    def __init__(self, player: Network, rival: Network, seed: int) -> None:
        self._player, self._rival = player, rival
        self._random, self._noise = Random(seed), np.random.default_rng(seed)
        self._tables: list[Table] = []
        self.games = 0
        self.lone_wins: deque[float] = deque(maxlen=2000)
        """How one learner did against three rivals, of late."""

    def gather(self, games: int) -> Experience:
        """The decisions of the next games that end."""
        decisions: list[Decision] = []
        estimates: list[tuple[float, float]] = []
        goal = self.games + games
        while self.games < goal:
            self._tables += [Table(self._random) for _ in range(AT_ONCE - len(self._tables))]
            for table in self._tables:
                if result := table.game.state.result:
                    self.games += 1
                    for seat, own in table.decisions.items():
                        decisions += own
                        estimates += _estimates(own, utility(result, seat))
                        if len(table.decisions) == 1 and len(result.scores) == 4:
                            self.lone_wins.append(share(result, seat))
            self._tables = [table for table in self._tables if not table.game.state.over]
            learning = [t for t in self._tables if t.game.state.seat in t.decisions]
            others = [t for t in self._tables if t.game.state.seat not in t.decisions]
            self._move(self._player, learning)
            self._move(self._rival, others)
        rows, chosen, log_chances, _, bluffs = zip(*decisions, strict=True)
        advantages, targets = np.array(estimates, np.float32).T
        floats = np.array([log_chances, bluffs], np.float32)
        return Experience(
            Batch.of(rows), np.array(chosen), floats[0], advantages, targets, floats[1]
        )

    def _move(self, network: Network, tables: list[Table]) -> None:
        if not tables:
            return
        rows = [table.rows for table in tables]
        batch = Batch.of(rows)
        summary = network.read(batch.tables)[-1]
        policy = batch.log_softmax(network.weigh(batch, summary)[-1])
        chosen = sample_moves(batch, policy, self._noise)
        log_chances, values = policy[batch.starts + chosen], sigmoid(network.value(summary))
        for table, row, index, log_chance, value in zip(
            tables, rows, chosen.tolist(), log_chances.tolist(), values.tolist(), strict=True
        ):
            game = table.game
            if network is self._player:
                bluffs = bool(game.options[index][0].move.character)
                decision = Decision(row, index, log_chance, value, bluffs)
                table.decisions[game.state.seat or 0].append(decision)
            game.take(index)
            table.play_to_a_choice()


def sample_moves(batch: Batch, policy: Floats, noise: np.random.Generator) -> Indices:
    return batch.best(policy + noise.gumbel(size=len(policy)).astype(np.float32))


def _estimates(decisions: list[Decision], outcome: float) -> list[tuple[float, float]]:
    """Each decision's advantage, and the value that it should have had."""
    found = []
    advantage = error = 0.0
    following = outcome
    for decision in reversed(decisions):
        surprise, following = following - decision.value, decision.value
        advantage = surprise + ADVANTAGE_TRACE * advantage
        error = surprise + VALUE_TRACE * error
        found.append((advantage, decision.value + error))
    return found[::-1]
