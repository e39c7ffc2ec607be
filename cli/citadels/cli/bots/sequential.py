"""A sequential test of whether one bot wins more often than another.

Imagine betting on the first bot's share of each deal's wins, at odds that are fair if its mean is
some value. If it is, the chance of ever multiplying one's money by 20 is at most 1 in 20 (Ville's
inequality). So the test may be looked at after every deal, and stopped at any time.
"""

from collections import Counter
from math import exp, log
from statistics import fmean
from typing import Literal

ERROR = 0.05
_STAKES = (0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 0.95)  # the share of the money that a bet risks
_STEPS = 1000


class SequentialTest:
    def __init__(self) -> None:
        self._shares = Counter[float]()

    def add(self, share: float) -> None:
        """The first bot's share of the wins in one deal, from 0 to 1."""
        self._shares[share] += 1

    @property
    def mean(self) -> float:
        return fmean(self._shares.elements())

    @property
    def verdict(self) -> Literal["first", "second", "undecided"]:
        if not self._rules_out(0.5):
            return "undecided"
        return "first" if self.mean > 0.5 else "second"

    @property
    def interval(self) -> tuple[float, float]:
        """The means that are not ruled out. It leaves out a half exactly if there is a verdict."""
        kept = [step for step in range(1, _STEPS) if not self._rules_out(step / _STEPS)]
        low, high = min(kept, default=self.mean * _STEPS), max(kept, default=self.mean * _STEPS)
        return low / _STEPS if low > 1 else 0, high / _STEPS if high < _STEPS - 1 else 1

    def _rules_out(self, mean: float) -> bool:
        """The money is split evenly among bets of each size, up and down."""
        bets = [bet for stake in _STAKES for bet in (stake / mean, -stake / (1 - mean))]
        growths = [
            sum(count * log(1 + bet * (share - mean)) for share, count in self._shares.items())
            for bet in bets
        ]
        return fmean(exp(min(growth, 100)) for growth in growths) >= 1 / ERROR
