"""How a game's result changes ratings. See docs/ratings.md.

A server's stored ratings follow from these numbers, so a change to them needs `db rebuild`.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from openskill.models import BradleyTerryFull

_DIGITS = 3  # few enough to pass through a database unchanged, whatever its settings


class Rating(NamedTuple):
    """An estimate of strength, and its standard deviation. The default is a newcomer's."""

    value: float = 1500.0
    deviation: float = 300.0

    @property
    def cautious(self) -> float:
        """A strength that is very likely reached."""
        return self.value - 2 * self.deviation


class Finish(NamedTuple):
    """How a seat ended a game. One entrant, such as a bot, may have several seats."""

    entrant: str
    place: int
    forfeited: bool = False


# A game of cards has much luck (beta). Drift (tau) keeps a deviation near 60 in the long run.
_MODEL = BradleyTerryFull(beta=200.0, tau=4.0)


def final_places(seats: Sequence[Finish]) -> list[int]:
    """Each seat's place once those that forfeited have dropped to a shared last one."""
    stayed = [seat.place for seat in seats if not seat.forfeited]
    return [
        len(seats) if seat.forfeited else 1 + sum(place < seat.place for place in stayed)
        for seat in seats
    ]


def rate(before: Mapping[str, Rating], seats: Sequence[Finish]) -> dict[str, Rating]:
    """Each entrant's rating after the game. It is empty if one entrant had every seat.

    An entrant with several seats gets their mean, in which its results against itself cancel out.
    """
    if len({seat.entrant for seat in seats}) < 2:
        return {}
    old = [before.get(seat.entrant, Rating()) for seat in seats]
    teams = _MODEL.rate([[_MODEL.rating(*one)] for one in old], ranks=[*final_places(seats)])
    outcomes: dict[str, list[Rating]] = {}
    for seat, was, [new] in zip(seats, old, teams, strict=True):
        # Sharing last place with a stronger seat must not reward a forfeit.
        value = min(new.mu, was.value) if seat.forfeited else new.mu
        outcomes.setdefault(seat.entrant, []).append(Rating(value, new.sigma))
    return {
        entrant: Rating(*(round(fmean(part), _DIGITS) for part in zip(*own, strict=True)))
        for entrant, own in outcomes.items()
    }
