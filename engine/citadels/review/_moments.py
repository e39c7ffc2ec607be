"""A whole game, event by event."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from citadels.engine import Event, Knowledge, State, offers, seen, view
from citadels.review._advice import Verdict, assess
from citadels.review._chances import Chances, open_chances, real_worlds

TURNING_POINT = 0.15
"""By how much a move must change some seat's chance."""


class Moment(Struct, frozen=True):
    """One event of a reviewed game."""

    event: int
    """Its index in the game's events."""
    seat: int
    """Who moved, or 0."""
    chances: Chances
    """After the event, given every hand and character."""
    turning_point: bool
    """Never true of a move that the seat was forced to make."""
    verdict: Verdict | None = None
    """None if the seat had no choice, or was not asked for."""


def review(
    events: Sequence[Event],
    seats: Collection[int] | None = None,
    *,
    start: int = 0,
    forfeits: Mapping[int, int] | None = None,
) -> Iterator[Moment]:
    """A moment for each event from `start` on, with verdicts for those seats, or for all.

    Each is computed when it is asked for, so counting them shows progress. The same events always
    give the same moment, whatever `seats` and `start` are.

    `forfeits` gives, for each seat that forfeited, the index of the first event after it did. From
    there the seat has no chance, and its moves have no verdict.
    """
    minds: dict[int, Knowledge] = {}
    before: Chances = ()
    chose = False
    for index, (event, world) in enumerate(zip(events, real_worlds(events), strict=True)):
        state = world.state
        if index == 0:
            everyone = range(1, len(state.seats) + 1)
            minds = {seat: Knowledge() for seat in (everyone if seats is None else seats)}
        gone = [seat for seat, since in (forfeits or {}).items() if since <= index]
        after = open_chances(world._replace(forfeits=gone)) if index >= start - 1 else ()
        if index >= start:
            verdict, turned = None, False
            if event.move and chose:
                swing = max(abs(a - b) for a, b in zip(before, after, strict=True))
                turned = swing >= TURNING_POINT and index not in (forfeits or {}).values()
                if event.seat in minds and event.seat not in gone:
                    verdict = assess(minds[event.seat], event.move, forfeits=gone)
            yield Moment(index, event.seat, after, turned, verdict)
        before, chose = after, _has_a_choice(state)
        for seat, knowledge in minds.items():
            knowledge.observe(view(state, seat), seen(event, seat))


def _has_a_choice(state: State) -> bool:
    offered = offers(state)
    return len(offered) > 1 or any(offer.blank for offer in offered)
