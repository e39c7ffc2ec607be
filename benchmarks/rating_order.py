"""`python -m benchmarks.rating_order`: whether ratings put bots of known strength in order."""

from collections.abc import Sequence
from random import Random

from citadels import bots, engine
from citadels.competition.ratings import Finish, Rating, rate
from citadels.engine.serving import places

_SLIPS = (0, 15, 30, 50, 100)
_GAMES = 200
_SEATS = 4


class Slipping(bots.Bot):
    """Plays as `greedy`, but makes this percentage of its moves at random."""

    def __init__(self, slips: int, seed: int) -> None:
        self.random = Random(seed)
        self._slips = slips
        self._careful, self._careless = bots.load("greedy", seed), bots.load("random", seed)

    def choose(self, view: engine.View) -> engine.Move:
        slipped = self.random.randrange(100) < self._slips
        return (self._careless if slipped else self._careful).choose(view)


def simulate(slips: Sequence[int], games: int, seed: int) -> dict[int, Rating]:
    """Each bot's rating after these games. Seats are drawn freely, so a bot may have several."""
    random = Random(seed)
    ratings: dict[str, Rating] = {}
    for _ in range(games):
        seated = random.choices(slips, k=_SEATS)
        game = engine.Game.create(engine.Setup(seats=_SEATS), seed=random.getrandbits(32))
        state = bots.play(game, [Slipping(one, random.getrandbits(32)) for one in seated]).state
        assert state.result
        ratings |= rate(ratings, [*map(Finish, map(str, seated), places(state, state.result))])
    return {one: ratings[str(one)] for one in slips}


def main() -> None:
    print("| Random moves | Rating |\n|---|---|")
    for slips, (value, deviation) in simulate(_SLIPS, _GAMES, 0).items():
        print(f"| {slips}% | {value:.0f} ± {deviation:.0f} |")


if __name__ == "__main__":
    main()
