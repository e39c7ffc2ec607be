"""The end of a game: whether it is near, and what it is worth to a seat."""

from collections.abc import Collection
from math import tanh

from citadels.engine import Result, State
from citadels.engine.rules.rounds import LAST_ROUND
from citadels.engine.rules.scoring import places


def share(result: Result, seat: int) -> float:
    """The seat's part of the win."""
    return (seat in result.winners) / len(result.winners)


def winners(state: State, forfeits: Collection[int] = ()) -> list[int]:
    """The best placed of the seats that have not forfeited. A running game has none."""
    placed = enumerate(places(state, state.result), 1) if state.result else ()
    contested = {seat: place for seat, place in placed if seat not in forfeits}
    return [seat for seat, place in contested.items() if place == min(contested.values())]


def utility(result: Result, seat: int) -> float:
    """From 0 to 1: the win, and the margin, which is a far less noisy sign of good play."""
    totals = [score.total for score in result.scores]
    margin = totals.pop(seat - 1) - max(totals)
    return 0.55 * share(result, seat) + 0.45 * (0.5 + 0.5 * tanh(margin / 12))


def may_end(state: State) -> bool:
    """Whether some city is complete, or near enough that this round may well be the last."""
    for seat in state.seats:
        # A seat that has yet to pick could have any character.
        able = seat.characters or state.pool
        limits = [
            state.cast[name].build_limit
            for name in able
            if name not in state.revealed or name == state.turn.character
        ]
        if seat.city.size + max(limits, default=0) >= state.city_size:
            return True
    return bool(state.completed) or state.round >= LAST_ROUND
