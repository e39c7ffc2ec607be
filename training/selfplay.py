"""Many games at once, between the network that learns, its past selves and `rival`."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from citadels.bots._expert.network import Batch, Floats, Indices, Network, Rows, sigmoid
from citadels.bots._expert.outcome import utility
from citadels.engine import Setup, offers
from training.tables import any_rival, new_game

AT_ONCE = 64
LEAGUE_SHARE = 0.4
"""The share of games in which a past self plays the other seats."""
DEDUCING_SHARE = 0.5
"""The share of the rest in which a past self names targets for `rival`."""
ADVANTAGE_TRACE, VALUE_TRACE = 0.8, 0.9
"""How far a decision answers for what follows: the lambda of each estimate."""
MARKING = frozenset(("kill", "rob", "bewitch", "warrant", "threaten"))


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

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        batches, *columns = zip(*parts, strict=True)
        batch = Batch(*map(np.concatenate, zip(*batches, strict=True)))
        return cls(batch, *map(np.concatenate, columns))


class Table:
    """One game, and the decisions of the seats that learn."""

    def __init__(self, random: Random, rival: Network, past: Network, duel: bool) -> None:
        """In a duel, one learner plays `past` at two seats."""
        self.game = new_game(random, Setup(seats=2) if duel else None)
        seats = len(self.game.state.seats)
        self._other = past if duel or random.random() < LEAGUE_SHARE else rival
        self._marker = past if random.random() < DEDUCING_SHARE else self._other
        count = 1 if duel else random.choice([1, 2, seats - 1, seats] if seats > 2 else [1, 1, 2])
        learners = random.sample(range(1, seats + 1), count)
        self.decisions: dict[int, list[Decision]] = {seat: [] for seat in learners}
        others = [] if duel else [seat for seat in range(1, seats + 1) if seat not in learners]
        rivals = {seat: any_rival(random, seats) for seat in others}
        self._habits = {seat: rival for seat, rival in rivals.items() if rival.picks}
        self.rows: Rows
        self.play_to_a_choice()

    def opponent(self) -> Network | None:
        """The network that makes the decision at hand, or None if a learner does."""
        if self.game.state.seat in self.decisions:
            return None
        marks = any(offer.move.verb in MARKING for offer, _ in self.game.options)
        return self._marker if marks else self._other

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

    def __init__(self, rival: Network, seed: int, duels: bool) -> None:
        self._rival, self._duels = rival, duels
        self._random, self._noise = Random(seed), np.random.default_rng(seed)
        self._tables: list[Table] = []

    def gather(self, player: Network, past: Network, games: int) -> Experience:
        """The learners' decisions in the next games that end."""
        decisions: list[Decision] = []
        estimates: list[tuple[float, float]] = []
        at_once = min(AT_ONCE, 2 * games)
        while games > 0:
            while len(self._tables) < at_once:
                self._tables.append(Table(self._random, self._rival, past, self._duels))
            movers: dict[Network | None, list[Table]] = {}
            for table in self._tables:
                movers.setdefault(table.opponent(), []).append(table)
            for network, tables in movers.items():
                self._move(network or player, tables)
            for table in self._tables:
                if result := table.game.state.result:
                    games -= 1
                    for seat, own in table.decisions.items():
                        decisions += own
                        estimates += _estimates(own, utility(result, seat))
            self._tables = [table for table in self._tables if not table.game.state.over]
        rows, chosen, log_chances, _, bluffs = zip(*decisions, strict=True)
        advantages, targets = np.array(estimates, np.float32).T
        floats = np.array([log_chances, bluffs], np.float32)
        return Experience(
            Batch.of(rows), np.array(chosen), floats[0], advantages, targets, floats[1]
        )

    def _move(self, network: Network, tables: list[Table]) -> None:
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
            if (own := table.decisions.get(game.state.seat or 0)) is not None:
                bluffs = bool(game.options[index][0].move.character)
                own.append(Decision(row, index, log_chance, value, bluffs))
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
