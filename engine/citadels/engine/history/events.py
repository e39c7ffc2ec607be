"""One action, one event: the stored form of a game, and how it folds back into a state."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Union

from msgspec import Meta, Struct

from citadels.engine.cards.characters import rank1, rank2, rank3, rank4, rank7
from citadels.engine.cards.districts import actions, defences
from citadels.engine.model import facts
from citadels.engine.model.errors import InconsistentEvent
from citadels.engine.model.facts import Fact
from citadels.engine.model.moves import Move
from citadels.engine.model.state import NO_TURN, State, Step, Turn, next_question
from citadels.engine.rules import gathering, rounds, turn
from citadels.engine.setup.dealing import Began

RULES_VERSION = 1
"""Raised whenever the same move could lead to other facts than before."""


# What an event can hold. Stored games need every entry, so add to these and never take away.
STORED_FACTS = (
    Began,
    facts.Beautified,
    facts.CardsMoved,
    facts.Completed,
    facts.Crowned,
    facts.GoldMoved,
    facts.Looked,
    facts.Marked,
    facts.Passed,
    facts.Picked,
    facts.Revealed,
    facts.RoundBegan,
    facts.Scored,
    facts.SetAside,
    facts.Shielded,
    facts.Shuffled,
    facts.Swapped,
    facts.TookOver,
    facts.Turned,
    facts.TurnEnded,
)
STORED_STEPS = (
    rounds.CallCharacters,
    rounds.ChooseAside,
    rounds.EndRound,
    rounds.Pick,
    gathering.Gather,
    gathering.KeepCards,
    turn.TakeTurn,
    turn.EndTurn,
    turn.OpenTurn,
    rank1.Bewitch,
    rank1.TakeOver,
    rank1.Warrant,
    rank2.Reveal,
    rank2.Threat,
    rank3.Give,
    rank3.Take,
    rank4.PassCrown,
    rank7.Shuffle,
    actions.SwapCharacters,
    defences.Recover,
)

if TYPE_CHECKING:
    AnyFact = Fact
    AnyStep = Step
else:
    AnyFact = Union[*STORED_FACTS]
    AnyStep = Union[*STORED_STEPS]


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

    @property
    def waiting_on(self) -> int:
        """The seat that must move next, or 0 once the game is over."""
        question = next_question(self.steps)
        return question.seat if question else 0


def evolve(state: State | None, event: Event) -> State:
    """The state after an event, which for a game's first comes after None. It runs no rule."""
    try:
        state, rest = unfold(state, event)
        for fact in rest:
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
