"""Games that fit a viewer's knowledge, in which rivals hold what they would likely have picked."""

from collections.abc import Collection
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np

from citadels.bots._expert.features.memory import Habits, Memory
from citadels.bots._expert.network import Batch, trained
from citadels.bots._expert.playout import Luck, Playout
from citadels.engine import Knowledge, State
from citadels.engine.knowledge.draft import DraftFacts
from citadels.engine.model.facts import Picked, SetAside
from citadels.engine.model.state import NO_TURN
from citadels.engine.rules.rounds import Pick

DRAFTS_A_WORLD = 4
HANDS_TRIED = 4
STRONG_RIVALS = 0.3
"""How likely the other seats are taken to play as the expert does, and not as `greedy`."""
WHIM = 0.12
"""How often a rival is taken to pick by chance, so that no pick is ruled out."""

Tastes = dict[int, dict[str, float]]


class World(NamedTuple):
    """A sampled game, and the seed of all that chance and the seats will do in it."""

    state: State
    memory: Memory
    seed: int
    forfeits: Collection[int] = ()

    def playout(self) -> Playout:
        return Playout(self.state, self.memory, Luck(self.seed), self.forfeits)


def any_world(knowledge: Knowledge, random: Random) -> World:
    return _world(knowledge, Habits.known_to(knowledge), knowledge.sample_draft(random), random)


class LikelyWorlds:
    """Draws worlds for one position."""

    def __init__(
        self, knowledge: Knowledge, random: Random, forfeits: Collection[int] = ()
    ) -> None:
        assert knowledge.view
        self._forfeits = forfeits
        self._knowledge, self._random = knowledge, random
        self._habits = Habits.known_to(knowledge)
        states = [knowledge.sample(random).state for _ in range(HANDS_TRIED)]
        self._state, self._tastes = states[0], _tastes(states, self._habits)
        for own in knowledge.view.secrets:
            del self._tastes[own.seat]

    def draw(self, count: int) -> list[World]:
        knowledge, random = self._knowledge, self._random
        drafts = [knowledge.sample_draft(random) for _ in range(DRAFTS_A_WORLD * count)]
        drafts.sort(key=lambda draft: [f.character for f in draft if isinstance(f, Picked)])
        totals = np.cumsum([_likelihood(draft, self._state, self._tastes) for draft in drafts])
        # Even steps through sorted drafts give each kind its share, with less noise than chance.
        steps = (np.arange(count) + random.random()) * totals[-1] / count
        chosen = np.searchsorted(totals, steps)
        worlds = [_world(knowledge, self._habits, drafts[index], random) for index in chosen]
        return [world._replace(forfeits=self._forfeits) for world in worlds]


def _world(knowledge: Knowledge, habits: Habits, draft: DraftFacts, random: Random) -> World:
    state = knowledge.sample(random, draft).state
    return World(state, Memory.of_draft(habits, state, draft), random.getrandbits(63))


def _tastes(states: list[State], habits: Habits) -> Tastes:
    """How likely each seat would be to pick each character, if it could have any."""
    seats = range(1, len(states[0].seats) + 1)
    names = [name for name in states[0].cast if name not in states[0].face_up]
    rows = []
    for state in states:
        draft = state.successor()
        draft.pool, draft.turn = tuple(names), NO_TURN
        draft.revealed = draft.marks = draft.turned = ()
        for seat in draft.seats:
            seat.characters = ()
        for number in seats:
            draft.question = Pick(number)
            rows.append(Playout(draft, Memory.of_new_round(habits, number), Luck(0)).rows())
    batch = Batch.of(rows)
    plain, strong = (np.exp(trained(name).policy(batch)) for name in ("rival", "player"))
    chances = plain + STRONG_RIVALS * (strong - plain)
    mean = (1 - WHIM) * chances.reshape(len(states), len(seats), -1).mean(0) + WHIM / len(names)
    return {seat: dict(zip(names, mean[seat - 1].tolist(), strict=True)) for seat in seats}


def _likelihood(draft: DraftFacts, state: State, tastes: Tastes) -> float:
    pool = [name for name in state.cast if name not in state.face_up]
    odds = []
    for fact in draft:
        if isinstance(fact, Picked) and fact.seat in tastes and len(pool) > 1:
            taste = tastes[fact.seat]
            odds.append(taste[fact.character] / sum([taste[name] for name in pool]))
        if isinstance(fact, Picked | SetAside) and len(pool) > 1:
            pool.remove(fact.character)
    return prod(odds)
