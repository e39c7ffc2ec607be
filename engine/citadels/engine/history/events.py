"""One action, one event: the stored form of a game, and how it folds back into a state."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Union

from msgspec import Meta, Struct

from citadels.engine.model.errors import InconsistentEvent
from citadels.engine.model.facts import Fact
from citadels.engine.model.moves import Move
from citadels.engine.model.state import NO_TURN, State, Step, Turn, next_question
from citadels.engine.setup.dealing import Began

RULES_VERSION = 1
"""Raised whenever the same move could lead to other facts than before."""


def _tagged(base: Any) -> list[Any]:
    below = [kind for subclass in base.__subclasses__() for kind in _tagged(subclass)]
    return below or [base]


if TYPE_CHECKING:
    AnyFact = Fact
    AnyStep = Step
else:
    # Importing `dealing` has loaded every card, so a new card's steps need no entry here.
    AnyFact = Union[*_tagged(Fact)]
    AnyStep = Union[*_tagged(Step)]


class Event(Struct, frozen=True, gc=False, omit_defaults=True):
    """Who moved, the facts that followed, and what is left to do. It holds secrets: see `seen`.

    A start or a reshuffle has no seat and no move.
    """

    rules: Annotated[int, Meta(ge=1)]
    seat: int = 0
    move: Move | None = None
    facts: tuple[AnyFact, ...] = ()
    turn: Turn = NO_TURN
    steps: tuple[AnyStep, ...] = ()


def evolve(state: State | None, event: Event) -> State:
    """The state after an event, which for a game's first comes after None. It runs no rule."""
    try:
        state, facts = unfold(state, event)
        for fact in facts:
            fact.apply(state)
    except (LookupError, ValueError) as error:
        raise InconsistentEvent("The event's facts do not fit the game before it.") from error
    state.turn, state.steps, state.question = event.turn, event.steps, next_question(event.steps)
    return state


def fold(events: Iterable[Event]) -> State:
    """The state after a game's events, from its first."""
    state = None
    for event in events:
        state = evolve(state, event)
    if state is None:
        raise InconsistentEvent("A game has at least one event.")
    return state


def unfold(state: State | None, event: Event) -> tuple[State, tuple[Fact, ...]]:
    """A state that is free to change, and the event's facts that are still to be applied to it."""
    if state is not None:
        return state.successor(), event.facts
    began = event.facts[0]
    if not isinstance(began, Began):
        raise ValueError("the game has not begun")
    return began.lay_out(), event.facts[1:]
