"""A game that is played on quickly: in place, with no events kept and no move checked."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from random import Random
from typing import TypeVar

from citadels.bots._expert.features.memory import Habits, Memory
from citadels.bots._expert.features.options import option_row
from citadels.bots._expert.features.table import Viewpoint
from citadels.bots._expert.options import Option, move_of, options
from citadels.engine import Move, State, offers
from citadels.engine.model.facts import Marked, Revealed
from citadels.engine.model.play import Play
from citadels.engine.rules.rounds import ChooseAside, Pick

T = TypeVar("T")

_DRAFTING = (Pick, ChooseAside)


class Luck(Random):
    """The engine's `Chance`, cheaper than the kind that anyone can check."""

    def pick(self, candidates: Sequence[T]) -> T:
        return candidates[int(self.random() * len(candidates))]

    def shuffle(self, cards: Sequence[str]) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(sorted(cards, key=lambda _: self.random()))


class Playout:
    """A state of its own, what its seats remember, and its luck."""

    __slots__ = ("_played", "forfeits", "last_marks", "luck", "memory", "options", "state")

    def __init__(
        self, state: State, memory: Memory, luck: Luck, forfeits: Collection[int] = ()
    ) -> None:
        """`forfeits` are the seats that play on but cannot win."""
        self.forfeits = forfeits
        self.state, self.memory, self.luck = state.successor(), memory, luck
        self.options: list[Option] = []
        self.last_marks: tuple[Marked, ...] = ()
        """The markers of the last round that it played to the end."""
        holders = state.holders()
        self._played = tuple([(holders[name].number, name) for name in state.revealed])
        self._look()

    @classmethod
    def of_new_game(cls, state: State, luck: Luck) -> Playout:
        return cls(state, Memory.of_new_round(Habits(len(state.seats)), state.crown), luck)

    def play(self, move: Move) -> None:
        state, question = self.state, self.state.question
        assert question
        before, marks, called = state.round, state.marks, len(state.revealed)
        if move.verb == "set_aside":
            self.memory = self.memory.set_aside(question.seat, move.character)
        state.steps, state.cached_offers = state.steps[:-1], None
        play = Play(state, self.luck)
        question.answer(play, state.seats[question.seat - 1], move)
        play.settle()
        if len(state.revealed) != called:
            self._played += tuple(
                [(f.seat, f.character) for f in play.facts if type(f) is Revealed]
            )
        if state.round != before or state.over:
            self.last_marks = marks
        if state.round != before:
            marked = [(mark.seat, name) for mark in marks for name in mark.characters]
            habits, self._played = self.memory.habits.after(self._played, marked), ()
            self.memory = Memory.of_new_round(habits, state.crown)
        self._look()

    def take(self, index: int) -> None:
        """Plays one of `options`."""
        self.play(move_of(self.state, self.options[index], self.luck))

    def skip_forced(self) -> None:
        """Plays on until a seat has a choice, or the game is over."""
        while len(self.options) == 1:
            self.take(0)

    def rows(self) -> tuple[bytes, list[bytes]]:
        """The decision at hand, for a network."""
        viewpoint = Viewpoint(self.state, self.memory, self.state.seat or 0)
        return viewpoint.row(), [option_row(viewpoint, *option) for option in self.options]

    def table_row(self, seat: int) -> bytes:
        """The table as any seat sees it, for a network."""
        return Viewpoint(self.state, self.memory, seat).row()

    def _look(self) -> None:
        state = self.state
        if isinstance(state.question, _DRAFTING):
            pool = tuple([offer.move.character for offer in offers(state)])
            self.memory = self.memory.shown(state.question.seat, pool)
        self.options = options(state)
