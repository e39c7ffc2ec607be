"""A game's one result. Every account of a game reads it from here. See docs/playing.md."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from citadels import engine
from citadels.engine.serving import tie_breakers

Ending = Literal["played_out", "resigned", "claimed"]
Cause = Literal["left", "timed_out", "replaced", "resigned", "removed"]


class Absence(Struct, frozen=True, omit_defaults=True):
    """When and why a bot last took over a player's seat."""

    cause: Cause
    revision: int
    at: int
    round: int

    @property
    def final(self) -> bool:
        """Whether the player can never take the seat back."""
        return self.cause in ("resigned", "removed")


class Placing(Struct, frozen=True, omit_defaults=True):
    """How one seat came out of a game."""

    score: int  # the board's, even for a forfeit
    place: int  # from 1. Seats that tie share the better place
    forfeit: Absence | None = None
    tie_break: str = ""  # which of the edition's `tie_breaks` parted it from a seat with its score


class TableResult(Struct, frozen=True, omit_defaults=True):
    """How a game came out, for each seat in order."""

    seats: tuple[Placing, ...]
    ending: Ending
    rounds: int  # the round in which it ended

    @property
    def played_out(self) -> bool:
        return self.ending == "played_out"

    @property
    def winners(self) -> tuple[int, ...]:
        return tuple(number for number, seat in enumerate(self.seats, 1) if seat.place == 1)


def result_of(
    state: engine.State,
    scores: Sequence[engine.Score],
    absences: Sequence[Absence | None],
    ending: Ending,
) -> TableResult:
    """Tie-breaks are the last round's, so a game that was not played out has none."""
    winners = state.result.winners if state.result else ()
    values = [tie_breakers(state, seat) if state.result else [] for seat in state.seats]
    # A stored game's winners come first, in case the tie-breaks have changed since it was played.
    merits = [(one.seat in winners, one.total, *values[one.seat - 1]) for one in scores]
    seats = placings([one.total for one in scores], merits, absences)
    stayed = [index for index, seat in enumerate(seats) if not seat.forfeit]
    for index in stayed:
        tied = [values[other] for other in stayed if seats[other].score == seats[index].score]
        seats[index] = replace(seats[index], tie_break=_tie_break(state, values[index], tied))
    return TableResult(tuple(seats), ending, state.round)


def placings(
    scores: Sequence[int], merits: Sequence[tuple[int, ...]], absences: Sequence[Absence | None]
) -> list[Placing]:
    """Places the seats that stayed by their merits, and below them the others, the latest first.

    If every seat is absent, the last to go has not forfeited.
    """
    gone = [absence for absence in absences if absence]
    last = max(gone, key=lambda one: one.revision) if len(gone) == len(absences) else None
    forfeits = [None if absence == last else absence for absence in absences]
    ranks = [
        (0, forfeit.revision) if forfeit else (1, *merit)
        for merit, forfeit in zip(merits, forfeits, strict=False)
    ]
    return [
        Placing(score, 1 + sum(other > own for other in ranks), forfeit)
        for score, own, forfeit in zip(scores, ranks, forfeits, strict=False)
    ]


def _tie_break(state: engine.State, own: list[int], tied: list[list[int]]) -> str:
    """The last tie-break that it took to part a seat from the others with its score."""
    needed = [
        next(index for index, value in enumerate(own) if value != other[index])
        for other in tied
        if other != own
    ]
    return list(state.edition.tie_breaks)[max(needed)] if needed else ""
