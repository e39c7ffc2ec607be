"""A whole game, event by event."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from citadels.engine import Event, Knowledge, evolve, seen, view
from citadels.review._advice import Verdict, assess
from citadels.review._chances import Chances, chances

TURNING_POINT = 0.15
"""By how much one event must change some seat's chance."""


class Moment(Struct, frozen=True):
    """One event of a reviewed game."""

    event: int
    """Its index in the game's events."""
    seat: int
    """Who moved, or 0."""
    chances: Chances
    """After the event, given every hand and character."""
    turning_point: bool
    verdict: Verdict | None = None
    """None if the seat had no choice, or was not asked for."""


def review(
    events: Sequence[Event], seats: Collection[int] | None = None, *, start: int = 0
) -> Iterator[Moment]:
    """A moment for each event from `start` on, with verdicts for those seats, or for all.

    Each is computed when it is asked for, so counting them shows progress. The same events always
    give the same moment, whatever `seats` and `start` are.
    """
    curve, state = chances(events), None
    if seats is None:
        seats = range(1, len(curve[0]) + 1) if curve else ()
    minds = {seat: Knowledge() for seat in seats}
    for index, event in enumerate(events):
        if index >= start:
            verdict = None
            if event.move and event.seat in minds and _has_a_choice(minds[event.seat]):
                verdict = assess(minds[event.seat], event.move, index)
            before, after = curve[max(0, index - 1)], curve[index]
            swing = max(abs(a - b) for a, b in zip(before, after, strict=True))
            yield Moment(index, event.seat, after, swing >= TURNING_POINT, verdict)
        state = evolve(state, event)
        for seat, knowledge in minds.items():
            knowledge.observe(view(state, seat), seen(event, seat))


def _has_a_choice(knowledge: Knowledge) -> bool:
    offers = knowledge.view.prompt.offers if knowledge.view and knowledge.view.prompt else ()
    return len(offers) > 1 or any(offer.blank for offer in offers)
