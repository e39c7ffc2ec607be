"""What each seat of a play-out remembers beyond the board: its draft, and everyone's habits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from citadels.bots._expert.features.codes import RANK, RANKS
from citadels.engine import Knowledge, State
from citadels.engine.model.facts import Fact, Picked, SetAside

Characters = tuple[str, ...]


class Habits:
    """How often each seat played and named each rank in earlier rounds, in sixteenths."""

    def __init__(
        self,
        seats: int,
        rounds: int = 0,
        played: Iterable[tuple[int, str]] = (),
        marked: Iterable[tuple[int, str]] = (),
    ) -> None:
        self._seats, self._rounds = seats, rounds
        self._played, self._marked = tuple(played), tuple(marked)
        self.held, self.named = self._shares(self._played), self._shares(self._marked)
        totals = [*map(sum, zip(*self.named, strict=True))]
        self.hunted = [[a - b for a, b in zip(totals, own, strict=True)] for own in self.named]
        self._rows: dict[int, bytes] = {}

    @classmethod
    def known_to(cls, knowledge: Knowledge) -> Habits:
        assert knowledge.view
        return cls(len(knowledge.view.seats), knowledge.rounds, knowledge.played, knowledge.marked)

    def after(self, played: Iterable[tuple[int, str]], marked: Iterable[tuple[int, str]]) -> Habits:
        """The habits once one more round is counted."""
        rounds = self._rounds + 1
        return Habits(self._seats, rounds, (*self._played, *played), (*self._marked, *marked))

    def row(self, seat: int) -> bytes:
        """The seat's own picks, its rivals' strongest habits, and whom they name."""
        if seat not in self._rows:
            rivals = self.held[: seat - 1] + self.held[seat:]
            usual = [*map(max, zip(*rivals, strict=True))]
            self._rows[seat] = bytes(
                self.held[seat - 1][1:] + usual[1:] + self.hunted[seat - 1][1:]
            )
        return self._rows[seat]

    def _shares(self, pairs: tuple[tuple[int, str], ...]) -> list[list[int]]:
        shares = [[0] * RANKS.stop for _ in range(self._seats)]
        for (seat, name), count in Counter(pairs).items():
            shares[seat - 1][RANK[name]] = min(16, 16 * count // (self._rounds + 2))
        return shares


class Memory(NamedTuple):
    """The last three fields have an entry for each seat, which only that seat may read."""

    habits: Habits
    first: int
    """The seat that picked first in this round."""
    offered: tuple[Characters, ...]
    """What the draft showed the seat first."""
    passed: tuple[Characters, ...]
    """What the draft showed it last."""
    discarded: tuple[Characters, ...]
    """What it set aside."""

    @classmethod
    def of_new_round(cls, habits: Habits, first: int) -> Memory:
        nothing = ((),) * len(habits.held)
        return cls(habits, first, nothing, nothing, nothing)

    @classmethod
    def of_draft(cls, habits: Habits, state: State, facts: Iterable[Fact]) -> Memory:
        """What the seats remember of the facts of the state's round."""
        pool = [name for name in state.cast if name not in state.face_up]
        memory = cls.of_new_round(habits, 0)
        left: list[str] = []
        for fact in facts:
            if isinstance(fact, Picked | SetAside) and fact.character not in state.face_up:
                if fact.seat:
                    shown = state.by_rank(pool if len(pool) > 1 else pool + left)
                    memory = memory.shown(fact.seat, shown)._replace(
                        first=memory.first or fact.seat
                    )
                if isinstance(fact, SetAside):
                    left.append(fact.character)
                    memory = memory.set_aside(fact.seat, fact.character) if fact.seat else memory
                pool = [name for name in pool if name != fact.character]
        return memory._replace(first=memory.first or state.crown)

    def shown(self, seat: int, pool: Characters) -> Memory:
        offered = self.offered if self.offered[seat - 1] else _put(self.offered, seat, pool)
        return Memory(
            self.habits, self.first, offered, _put(self.passed, seat, pool), self.discarded
        )

    def set_aside(self, seat: int, name: str) -> Memory:
        discarded = _put(self.discarded, seat, (*self.discarded[seat - 1], name))
        return self._replace(discarded=discarded)


def _put(entries: tuple[Characters, ...], seat: int, entry: Characters) -> tuple[Characters, ...]:
    return (*entries[: seat - 1], entry, *entries[seat:])
