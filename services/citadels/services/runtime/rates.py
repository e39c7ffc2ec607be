"""How often one address may do something."""

import math
from time import monotonic

from cachetools import LRUCache

from citadels.engine.text import Sentence
from citadels.tables.refusal import Refusal

_ADDRESSES = 100_000
_ROUNDING = 1e-6  # seconds: what adding up the intervals may be off by


class Rate:
    """A bucket for each address, which holds a minute's worth and refills evenly."""

    def __init__(self, per_minute: int, what: Sentence) -> None:
        self._per_minute = per_minute
        self._what = what
        self._interval = 60 / per_minute
        self._full_at: LRUCache[str, float] = LRUCache(_ADDRESSES)

    def check(self, address: str) -> None:
        """Refuses if the bucket is empty."""
        wait = self._full_at.get(address, 0) - monotonic() + self._interval - 60
        if wait > _ROUNDING:
            raise Refusal(
                "RATE_LIMITED",
                "rate_limited",
                limit=self._per_minute,
                what=self._what,
                seconds=math.ceil(wait),
            )

    def spend(self, address: str) -> None:
        self.check(address)
        now = monotonic()
        self._full_at[address] = max(self._full_at.get(address, now), now) + self._interval
