"""`python -m benchmarks.rating_spread`: whether a rating's deviation is its real spread.

Each simulated player has a true strength. A game orders its seats by strength plus normal luck,
which is not the curve that the ratings assume.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt
from random import Random
from statistics import fmean

from citadels.competition.ratings import BOT_RATINGS, Career, Finish, Rating, rate

LUCK = 320.0  # the standard deviation of a seat's form in one game

_REGULARS = 60
_GAMES_OF_A_REGULAR = 20
_TRIALS = 2000


class Site:
    """Players of known strength, and their careers. A name in `BOT_RATINGS` is that bot."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.strengths = dict(BOT_RATINGS)
        self.careers: defaultdict[str, Career] = defaultdict(Career)

    def newcomer(self, strength: float | None = None) -> str:
        """By default, the strength is drawn from a newcomer's rating."""
        name = str(len(self.strengths))
        self.strengths[name] = self.random.gauss(*Rating()) if strength is None else strength
        return name

    def play(self, names: Iterable[str]) -> None:
        self.finish(sorted(names, key=lambda name: -self.random.gauss(self.strengths[name], LUCK)))

    def finish(self, order: Sequence[str], **forfeit_rounds: int) -> None:
        """Rates a game whose seats are given from the winner down."""
        seats = [
            Finish("", place, name)
            if name in BOT_RATINGS
            else Finish(name, place, "", forfeit_rounds.get(name))
            for place, name in enumerate(order, 1)
        ]
        self.careers.update(rate(self.careers, seats))


def spread(seats: int, games: int, strength: float | None, trials: int) -> tuple[float, float]:
    """The real spread and the stated deviation of newcomers after games against a site's regulars.

    With 0 games, each plays until they are ranked. The ceiling is left out: it is no estimate.
    """
    site = Site(seed=seats)
    regulars = ["normal", "greedy", "easy", *(site.newcomer() for _ in range(_REGULARS))]
    for _ in range(_REGULARS * _GAMES_OF_A_REGULAR // seats):
        site.play(site.random.sample(regulars, seats))
    errors, deviations = [], []
    for _ in range(trials):
        name = site.newcomer(strength)
        while site.careers[name].provisional or site.careers[name].played_out < games:
            site.play([name, *site.random.sample(regulars, seats - 1)])
        value, deviation = site.careers[name].estimate
        errors.append((value - site.strengths[name]) ** 2)
        deviations.append(deviation)
    return sqrt(fmean(errors)), fmean(deviations)


def main() -> None:
    print("| Seats | Just ranked, of strength 1500 | Just ranked, of any | After 50 games |")
    print("|---|---|---|---|")
    for seats in 2, 4, 8:
        cases = [spread(seats, 0, strength, _TRIALS) for strength in (1500, None)]
        cases.append(spread(seats, 50, None, _TRIALS // 5))
        print(f"| {seats} |", *(f"{real:.0f} ({stated:.0f}) |" for real, stated in cases))


if __name__ == "__main__":
    main()
