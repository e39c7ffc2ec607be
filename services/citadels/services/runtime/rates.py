"""How often one address, or one player, may do something."""

import math
from time import monotonic

from cachetools import LRUCache

from citadels.engine.text import Sentence
from citadels.tables.refusal import Refusal

_ADDRESSES = 100_000
_ROUNDING = 1e-6  # seconds: what adding up the intervals may be off by


class Rate:
    """A bucket for each of them, which holds a minute's worth and refills evenly."""

    def __init__(self, per_minute: int, what: Sentence, *, by_player: bool = False) -> None:
        self._by_player = by_player
        self._per_minute = per_minute
        self._what = what
        self._interval = 60 / per_minute
        self._full_at: LRUCache[str, float] = LRUCache(_ADDRESSES)

    def check(self, who: str) -> None:
        """Refuses if the bucket is empty."""
        wait = self._full_at.get(who, 0) - monotonic() + self._interval - 60
        if wait > _ROUNDING:
            raise Refusal(
                "RATE_LIMITED",
                "player_rate_limited" if self._by_player else "rate_limited",
                limit=self._per_minute,
                what=self._what,
                seconds=math.ceil(wait),
            )

    def spend(self, who: str) -> None:
        self.check(who)
        now = monotonic()
        self._full_at[who] = max(self._full_at.get(who, now), now) + self._interval
