"""Counts what callers use of each `Rate`."""

import hmac
import math
from collections import defaultdict
from functools import lru_cache
from time import time

from cachetools import LRUCache

from citadels.engine.text import Sentence
from citadels.services.runtime.fairness import Party
from citadels.services.runtime.limits import DAY, KILOBYTES, Limits, Rate
from citadels.services.runtime.server_key import ServerKey
from citadels.tables.refusal import Refusal

_BUCKETS = 300_000
_ROUNDING = 1e-3  # seconds: what adding up the intervals may be off by


Bucket = tuple[str, str]  # a rate's name, and a player or an address


class Meter:
    """Has a bucket for each player and each address, which holds a period's worth of a rate.

    A bucket refills evenly, so all that is kept of it is the time at which it will be full.
    """

    def __init__(self, limits: Limits, key: ServerKey) -> None:
        self._limits = limits
        self._key = key
        self._full_at: LRUCache[Bucket, float] = LRUCache(_BUCKETS)
        self._unshared: defaultdict[Bucket, float] = defaultdict(float)  # of daily rates
        self.hashed = lru_cache(4096)(self._hash)

    def check(self, rate: Rate, party: Party) -> None:
        """Refuses if either of the party's buckets is empty."""
        for who, most in self._payers(rate, party):
            wait = self._full_at.get((rate.name, who), 0) - time() - rate.seconds * (1 - 1 / most)
            if wait > _ROUNDING:
                raise _refusal(rate, most, math.ceil(wait), by_player=who == party.player)

    def spend(self, rate: Rate, party: Party, amount: float = 1) -> None:
        """Checks, and then takes the amount, even if that is more than the buckets have left."""
        self.check(rate, party)
        self.charge(rate, party, amount)

    def charge(self, rate: Rate, party: Party, amount: float) -> None:
        """Takes an amount with no check, for work that cannot be refused any more."""
        now = time()
        for who, most in self._payers(rate, party):
            bucket, cost = (rate.name, who), amount * rate.seconds / most
            self._full_at[bucket] = max(self._full_at.get(bucket, now), now) + cost
            if rate.seconds == DAY:
                self._unshared[bucket] += cost

    def take_unshared(self) -> list[tuple[Bucket, float]]:
        """The seconds' worth that each daily bucket has lost since this was last called."""
        unshared = list(self._unshared.items())
        self._unshared.clear()
        return unshared

    def learn(self, bucket: Bucket, seconds: float) -> None:
        """Takes the time until the site's bucket is full, and adds the use not yet shared."""
        self._full_at[bucket] = time() + seconds + self._unshared.get(bucket, 0)

    def _hash(self, *parts: str) -> str:
        return hmac.digest(self._key, " ".join(("meter", *parts)).encode(), "sha256")[:10].hex()

    def _payers(self, rate: Rate, party: Party) -> list[tuple[str, int]]:
        figures = self._limits.of(rate)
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
