"""Everything that is true of a game, secrets included. Only facts change it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import astuple

from citadels.engine.model.board import Result
from citadels.engine.model.city import City
from citadels.engine.model.hooks import Character
from citadels.engine.model.moves import Move, Offer
from citadels.engine.model.sentence import Sentence

if TYPE_CHECKING:
    from citadels.engine.model.edition import Edition
    from citadels.engine.model.facts import Mark, Marked, Turned
    from citadels.engine.model.play import Play


class Step(Struct, frozen=True, gc=False, omit_defaults=True, tag_field="step"):
    """Something that is still to happen. Steps are data, so a game can be rebuilt between any."""

    def advance(self, play: Play) -> Question | None:
        """Takes the game past this step, which is its next, or returns what it must wait for."""
        raise NotImplementedError


class Task(Step, frozen=True):
    """A step that needs no decision."""

    def advance(self, play: Play) -> None:
        play.state.steps = play.state.steps[:-1]
        self.run(play)

    def run(self, play: Play) -> None:
        raise NotImplementedError


class Question(Step, frozen=True):
    """A step that waits for a seat. Its tag is the kind of prompt."""

    seat: int

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    def advance(self, play: Play) -> Question:
        return self

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        raise NotImplementedError

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        """Carries out a move that fits one of the offers."""
        raise NotImplementedError

    def why_not(self, state: State, seat: Seat, move: Move) -> Sentence | None:
        """Words for refusing a move, where there are better ones than the usual."""
        return None

    def shown(self, state: State, seat: Seat) -> tuple[str, ...]:
        """The cards outside its hand that the seat is looking at."""
        return seat.drawn


def next_question(steps: tuple[Step, ...]) -> Question | None:
    return step if steps and isinstance(step := steps[-1], Question) else None


class Turn(Struct, frozen=True, gc=False, omit_defaults=True):
    """How far a turn has come. `seat` plays it, and need not hold the character."""

    character: str = ""
    seat: int = 0
    builds_left: int = 0
    gathered: bool = False
    income_taken: bool = False
    used: tuple[str, ...] = ()
    """The cards that have acted, once for each use."""
    paid_builds: int = 0
    spent: int = 0
    """The gold paid for builds, and not given back."""


NO_TURN = Turn()


class Seat(Struct, gc=False):
    """One seat's belongings."""

    number: int
    gold: int
    hand: tuple[str, ...]
    """Sorted, so that its order tells nothing to a seat that sees it."""
    city: City
    museum: tuple[str, ...]
    drawn: tuple[str, ...] = ()
    characters: tuple[str, ...] = ()
    built: tuple[str, ...] = ()
    """What was built in its city this round."""

    if TYPE_CHECKING:

        def __copy__(self) -> Seat: ...


class State(Struct, eq=False):
    """A game between two moves. Treat it as read-only, and show people only its `view`.

    Its public attributes are `seat`, `round`, `over`, `result` and `events`.
    """

    edition: Edition
    cast: dict[str, Character]
    """By rank."""
    uniques: tuple[str, ...]
    city_size: int
    seats: list[Seat]
    deck: tuple[str, ...]
    crown: int
    tax: int
    events: int = 0
    """How many events led here, which is the number of the next one."""
    round: int = 0
    table: tuple[str, ...] = ()
    completed: tuple[int, ...] = ()
    pool: tuple[str, ...] = ()
    """The characters that the draft has not yet used, by rank."""
    face_up: tuple[str, ...] = ()
    face_down: tuple[str, ...] = ()
    revealed: tuple[str, ...] = ()
    marks: tuple[Marked, ...] = ()
    turned: tuple[Turned, ...] = ()
    shielded: int = 0
    turn: Turn = NO_TURN
    steps: tuple[Step, ...] = ()
    """A stack: the last one is next."""
    question: Question | None = None
    """The last of the steps, at which the game waits."""
    result: Result | None = None
    cached_offers: tuple[Offer, ...] | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and astuple(self)[:-1] == astuple(other)[:-1]

    def __repr__(self) -> str:
        # Short on purpose: a state that lands in a log must not spill its secrets.
        waiting = "over" if self.over else f"seat {self.seat} to move"
        return f"<State: round {self.round}, {waiting}>"

    def __reduce__(self) -> tuple[object, ...]:
        edition, cast, *rest, _ = astuple(self)
        return _unpickle, (edition, tuple(cast), *rest)

    if TYPE_CHECKING:

        def __copy__(self) -> State: ...

    @property
    def over(self) -> bool:
        return self.result is not None

    @property
    def seat(self) -> int | None:
        """The seat that must move, or None once the game is over."""
        return self.question.seat if self.question else None

    def copy(self) -> State:
        state = self.__copy__()
        state.seats = [*map(Seat.__copy__, self.seats)]
        return state

    def successor(self) -> State:
        """A copy for the next event to change."""
        state = self.copy()
        state.events += 1
        state.cached_offers = None
        return state

    def at(self, number: int) -> Seat:
        if not 0 < number <= len(self.seats):
            raise LookupError(f"there is no seat {number}")
        return self.seats[number - 1]

    def others(self, seat: Seat) -> list[Seat]:
        """The other seats, clockwise from that one."""
        return self.seats[seat.number :] + self.seats[: seat.number - 1]

    def holders(self) -> dict[str, Seat]:
        return {character: seat for seat in self.seats for character in seat.characters}

    def marks_on(self, character: str) -> list[Marked]:
        return [mark for mark in self.marks if character in mark.characters] if self.marks else []

    def really_marked(self, kind: Mark) -> bool:
        """Whether the turn's character bears the real marker of that kind, and not a decoy."""
        return any(mark.mark == kind and mark.real == self.turn.character for mark in self.marks)

    def by_rank(self, characters: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(characters, key=lambda character: self.cast[character].rank))


def _unpickle(edition: Edition, cast: tuple[str, ...], *rest: Any) -> State:
    # Cards compare by identity, so they must be the edition's own and not copies.
    return State(edition, {character: edition.characters[character] for character in cast}, *rest)
