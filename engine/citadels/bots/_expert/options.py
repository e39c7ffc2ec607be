"""The few ways to take each offer that are worth weighing."""

from random import Random

from citadels.bots._expert.features.holdings import hand_of
from citadels.engine import Move, Offer, State, fill, offers

Option = tuple[Offer, int]
"""An offer, and how many cards go into its blank."""


def options(state: State) -> list[Option]:
    """The options of the seat that must move. A blank of cards takes its least useful ones."""
    found: list[Option] = []
    for offer in offers(state):
        blank = offer.blank
        if blank is None or offer.move.character:
            found.append((offer, 0))
            continue
        spare = hand_of(state, state.at(state.seat or 0)).spare
        counts = (blank.min, spare, spare + 1, blank.max - 1, blank.max)
        found += [(offer, n) for n in sorted(set(counts)) if blank.min <= n <= blank.max]
    return found


def move_of(state: State, option: Option, random: Random) -> Move:
    offer, count = option
    blank = offer.blank
    if blank is None:
        return offer.move
    seat = state.at(state.seat or 0)
    if offer.move.character:
        # A decoy fools nobody unless a rival may hold it.
        idle = state.face_up + seat.characters
        decoys = sorted(blank.candidates, key=lambda name: (name in idle) + random.random())
        return fill(offer, decoys[: blank.min])
    return fill(offer, sorted(blank.candidates, key=hand_of(state, seat).worst_first.index)[:count])
