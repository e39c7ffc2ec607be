"""Counts what callers use of each `Rate`."""

import math
from time import time

from cachetools import LRUCache

from citadels.engine.text import Sentence
from citadels.services.runtime.fairness import Party
from citadels.services.runtime.limits import DAY, KILOBYTES, Limits, Rate
from citadels.tables.refusal import Refusal

_BUCKETS = 300_000
_ROUNDING = 1e-3  # seconds: what adding up the intervals may be off by


class Meter:
    """Has a bucket for each player and each address, which holds a period's worth of a rate.

    A bucket refills evenly, so all that is kept of it is the time at which it will be full.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._full_at: LRUCache[tuple[str, str], float] = LRUCache(_BUCKETS)

    def check(self, rate: Rate, party: Party) -> None:
        """Refuses if either of the party's buckets is empty."""
        for who, most in self._payers(rate, party):
            wait = self._full_at.get((rate.name, who), 0) - time() - rate.seconds * (1 - 1 / most)
            if wait > _ROUNDING:
                raise _refusal(rate, most, math.ceil(wait), by_player=who == party.player)

    def spend(self, rate: Rate, party: Party, amount: float = 1) -> None:
        """Checks, and then takes the amount, even if that is more than the buckets have left."""
        self.check(rate, party)
        now = time()
        for who, most in self._payers(rate, party):
            full_at = max(self._full_at.get((rate.name, who), now), now)
            self._full_at[rate.name, who] = full_at + amount * rate.seconds / most

    def _payers(self, rate: Rate, party: Party) -> list[tuple[str, int]]:
        figures = self.limits.of(rate)
        payers = (party.player, figures.player), (party.address, figures.address)
        return [(who, most) for who, most in payers if who]


def _refusal(rate: Rate, most: int, seconds: int, *, by_player: bool) -> Refusal:
    whom = Sentence("for_one_player" if by_player else "from_one_address")
    if rate is KILOBYTES:
        return Refusal(
            "RATE_LIMITED", "stored_enough", limit=most, what=rate.what, whom=whom, seconds=seconds
        )
    period = Sentence("a_day" if rate.seconds == DAY else "a_minute")
    return Refusal(
        "RATE_LIMITED",
        "rate_limited",
        limit=most,
        what=rate.what,
        period=period,
        whom=whom,
        seconds=seconds,
    )
