"""A line of `citadels status`."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from citadels.eventstore import Database


class Finding(NamedTuple):
    topic: str
    text: str
    well: bool = True  # if not, the command fails


Inspection = Callable[[Database], Awaitable[Finding]]
