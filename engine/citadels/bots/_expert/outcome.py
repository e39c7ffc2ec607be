"""What an ended game is worth to a seat."""

from math import tanh

from citadels.engine import Result


def share(result: Result, seat: int) -> float:
    """The seat's part of the win."""
    return (seat in result.winners) / len(result.winners)


def utility(result: Result, seat: int) -> float:
    """From 0 to 1: the win, and the margin, which is a far less noisy sign of good play."""
    totals = [score.total for score in result.scores]
    margin = totals.pop(seat - 1) - max(totals)
    return 0.35 * share(result, seat) + 0.65 * (0.5 + 0.5 * tanh(margin / 12))
