"""`python -m benchmarks.bot_ratings [GAMES]`: the ratings that the server's bots earn.

Each plays four-seat games against three `greedy`, whose rating fixes the scale.
"""

import sys
from math import inf
from statistics import NormalDist, fmean

from benchmarks.rating_spread import LUCK
from citadels import bots, engine
from citadels.competition.ratings import BOT_RATINGS

_SEATS = 4


def earned(bot: str, games: int) -> float:
    """The strength that finishes ahead of `greedy` as often as the bot does."""
    shares = []
    for seed in range(games):
        own = seed % _SEATS
        names = [bot if index == own else "greedy" for index in range(_SEATS)]
        seated = [bots.load(name, seed * _SEATS + index) for index, name in enumerate(names)]
        game = engine.Game.create(engine.Setup(seats=_SEATS), seed=seed)
        result = bots.play(game, seated).state.result
        assert result
        totals = [score.total for score in result.scores]
        total = totals.pop(own)
        shares += [0.5 if total == other else float(total > other) for other in totals]
    share = fmean(shares)
    if share in (0, 1):
        return inf if share else -inf
    return NormalDist(BOT_RATINGS["greedy"], LUCK * 2**0.5).inv_cdf(share)


def main() -> None:
    games = int(sys.argv[1]) if sys.argv[1:] else 400
    print("| Bot | Fixed | Earned |\n|---|---|---|")
    for bot, rating in reversed(BOT_RATINGS.items()):
        print(f"| `{bot}` | {rating:.0f} | {earned(bot, games):.0f} |", flush=True)


if __name__ == "__main__":
    main()
