"""Which moves could be undone without anybody knowing more than they did before."""

from citadels.engine.history.events import Event
from citadels.engine.model import facts
from citadels.engine.model.places import PLACES
from citadels.engine.model.state import State

_FACE_UP = ("city", "table")


def is_reversible(before: State, event: Event) -> bool:
    """Whether a move used no chance, showed nobody anything hidden, and left its seat to move.

    The answer follows from what a spectator sees, so it tells nothing itself.
    """
    return event.waiting_on == event.seat and all(_is_silent(before, fact) for fact in event.facts)


def _is_silent(before: State, fact: facts.Fact) -> bool:
    """A kind of fact that is not listed tells something."""
    match fact:
        case facts.CardsMoved():
            return not fact.random and (not fact.cards or _stays_hidden(before, fact))
        case facts.Looked():
            return not fact.hand
        case facts.Crowned():
            return not fact.random
        case facts.SetAside():
            return bool(fact.seat)
    return isinstance(
        fact,
        facts.GoldMoved
        | facts.Picked
        | facts.Marked
        | facts.Shielded
        | facts.Beautified
        | facts.Completed
        | facts.Passed,
    )


def _stays_hidden(before: State, fact: facts.CardsMoved) -> bool:
    """Whether all who see these cards where they arrive could see them where they were."""
    source, target = PLACES[fact.source], PLACES[fact.target]
    if source.zone in _FACE_UP or target.zone == "deck":
        return True
    if source.zone == "deck" or target.zone in _FACE_UP:
        return False
    question = before.question
    assert question is not None
    looking = target.seat == question.seat and question.shown(before, before.at(target.seat))
    return source.seat == target.seat or bool(looking)
