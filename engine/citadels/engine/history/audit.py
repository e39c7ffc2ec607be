"""Checks of an event that hold under any version of the rules."""

from collections import Counter
from collections.abc import Iterator

from citadels.engine.history.events import Event, evolve, unfold
from citadels.engine.model import facts
from citadels.engine.model.board import Result
from citadels.engine.model.chance import Chance
from citadels.engine.model.places import PLACES
from citadels.engine.model.state import State
from citadels.engine.rules.rounds import set_aside_candidates
from citadels.engine.setup.dealing import Began, random_cast, random_uniques

_BONUSES = ("districts", "all_types", "first_complete", "complete")


def check_chance(state: State | None, event: Event, chance: Chance) -> bool:
    """Whether every random outcome of the event that follows `state` is the one `chance` gives."""
    try:
        return all(_outcomes(state, event, chance))
    except (LookupError, ValueError):
        return False


def scores_hold(state: State | None, event: Event) -> bool:
    """Whether the event's scores, if it has any, add up and fit the cards on the table."""
    results = [fact.result for fact in event.facts if isinstance(fact, facts.Scored)]
    return all(all(_sums(evolve(state, event), result)) for result in results)


def _outcomes(before: State | None, event: Event, chance: Chance) -> Iterator[bool]:
    state, rest = unfold(before, event)
    if before is None and isinstance(began := event.facts[0], Began):
        if began.cast_from:
            yield random_cast(state.edition, began.cast_from, chance) == began.position.cast
        if began.uniques_from:
            yield random_uniques(began.uniques_from, chance) == state.uniques
    for fact in rest:
        match fact:
            case facts.Shuffled():
                yield fact.deck == chance.shuffle(state.deck)
            case facts.SetAside(seat=0):
                candidates = set_aside_candidates(state, face_up=fact.face_up)
                yield fact.character == chance.pick(candidates)
            case facts.Crowned(random=True):
                yield fact.seat == chance.pick(range(1, len(state.seats) + 1))
            case facts.Swapped(random=True):
                yield fact.taken == chance.pick(sorted(state.at(fact.other).characters))
            case facts.CardsMoved(random=True):
                yield fact.cards == (chance.pick(state.at(PLACES[fact.source].seat).hand),)
            case facts.CardsMoved(source="deck"):
                yield fact.cards == state.deck[: len(fact.cards)]
        fact.apply(state)


def _sums(state: State, result: Result) -> Iterator[bool]:
    yield [score.seat for score in result.scores] == [seat.number for seat in state.seats]
    for score, seat in zip(result.scores, state.seats, strict=True):
        lines = Counter[str]()
        for line in score.lines:
            lines[line.cause] += line.points
        yield score.total == sum(line.points for line in score.lines)
        yield lines["districts"] == sum(seat.city.costs())
        yield set(lines) <= {*_BONUSES, *seat.city.names, *seat.hand}
        yield ("first_complete" in lines) == (seat.number in state.completed[:1])
        yield ("complete" in lines) == (seat.number in state.completed[1:])
    best = max(score.total for score in result.scores)
    yield set() < set(result.winners) <= {s.seat for s in result.scores if s.total == best}
