"""Two sides of a comparison take turns, so that a busy moment on the machine slows both."""

from collections.abc import Awaitable, Callable, Iterable
from statistics import median
from typing import TypeVar

from benchmarks.figures import Figure

T = TypeVar("T")
Side = Callable[[], Awaitable[T]]


async def alternate(rounds: int, one: Side[T], other: Side[T]) -> list[tuple[T, T]]:
    """Both sides' results in each round. Each goes first in every other round."""
    results = []
    for number in range(rounds):
        if number % 2:
            second, first = await other(), await one()
        else:
            first, second = await one(), await other()
        results.append((first, second))
    return results


def usual(
    key: str,
    label: str,
    samples: Iterable[float],
    unit: str = "",
    most: float | None = None,
    least: float | None = None,
) -> Figure:
    """The median of the rounds' values, with the lowest and the highest."""
    values = sorted(samples)
    return Figure(key, label, median(values), unit, most, least, (values[0], values[-1]))
