"""How a game's result changes ratings. See docs/competition.md.

A server's stored ratings follow from this file, so a change to it needs a migration that
computes them again.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

BOT_RATINGS = {"hard": 2000.0, "normal": 1700.0, "greedy": 1500.0, "easy": 1250.0, "random": 500.0}
"""Fixed, so that they anchor the scale. `python -m benchmarks.bot_ratings` measures them."""

GAMES_TO_RANK = 8
DUELS_TO_RANK = 12  # a result against one rival says less
OPPONENTS_TO_RANK = 3
CEILING = BOT_RATINGS["hard"] - 1
LEAD_TO_PASS = 5  # the lead over `hard`, in games, that lifts the ceiling

LAST_EARLY_ROUND = 2
_SCALE = 283.0  # a gap of this many points makes the odds of finishing ahead e to 1
_DRIFT = 4.0  # how much strength may change with each game
_LEAST_FORFEIT_COST = 1.0
_DIGITS = 3  # few enough to pass through a database unchanged, whatever its settings


class Rating(NamedTuple):
    """An estimate of strength, and its standard deviation. The default is a newcomer's."""

    value: float = 1500.0
    deviation: float = 300.0

    @property
    def cautious(self) -> float:
        """A strength that is very likely reached."""
        return round(self.value - 2 * self.deviation, _DIGITS)


class Career(Struct, frozen=True, omit_defaults=True):
    """A rating, and the evidence for it. The default is a newcomer's."""

    estimate: Rating = Rating()  # what rivals are measured against, even above the ceiling
    played_out: int = 0  # games that moved the rating, without a forfeit of the player's own
    duels: int = 0  # those of them with a result against one rival only
    opponents: tuple[str, ...] = ()  # the first OPPONENTS_TO_RANK who had played a game out
    lead: int = 0  # games ahead of `hard` less games behind it, within LEAD_TO_PASS either way

    @property
    def rating(self) -> Rating:
        """Anyone can make players and beat them, so only beating `hard` takes a rating past it."""
        held = self.lead_lacking and self.estimate.value > CEILING
        return self.estimate._replace(value=CEILING) if held else self.estimate

    @property
    def games_lacking(self) -> int:
        """How many more games of the same kinds would be enough to be ranked."""
        larger = self.played_out - self.duels
        done = Fraction(larger, GAMES_TO_RANK) + Fraction(self.duels, DUELS_TO_RANK)
        needed = math.ceil(self.played_out / done) if done else GAMES_TO_RANK
        return max(0, needed - self.played_out)

    @property
    def opponents_lacking(self) -> int:
        return OPPONENTS_TO_RANK - len(self.opponents)

    @property
    def provisional(self) -> bool:
        return bool(self.games_lacking or self.opponents_lacking)

    @property
    def lead_lacking(self) -> int:
        """How many more games ahead of `hard` would lift the ceiling, for good."""
        return LEAD_TO_PASS - self.lead


class Finish(NamedTuple):
    """How a seat ended a game. It is a player's, or else a bot's own."""

    player: str
    place: int  # in the game's result, where forfeits come last
    bot: str = ""
    forfeit_round: int | None = None


def bot_rating(bot: str) -> Rating:
    return Rating(BOT_RATINGS[rated_as(bot)], 0.0)


def rated_as(bot: str) -> str:
    """The name in `BOT_RATINGS` of one of the server's bots."""
    return "hard" if bot == "expert" else bot


def rate(before: Mapping[str, Career], seats: Sequence[Finish]) -> dict[str, Career]:
    """Each player's career after the game. `before` has every player in it."""
    return {seat.player: _after(before, seat, seats) for seat in seats if seat.player}


def _after(before: Mapping[str, Career], own: Finish, seats: Sequence[Finish]) -> Career:
    career = before[own.player]
    rivals = [seat for seat in seats if seat is not own and _counts(before, own, seat)]
    results = [
        (before[seat.player].estimate if seat.player else bot_rating(seat.bot), _score(own, seat))
        for seat in rivals
    ]
    value, deviation = _updated(career.estimate, results)
    career = replace(career, lead=_lead(career.lead, own, seats))
    if own.forfeit_round is not None:
        value = min(value, career.rating.value - _LEAST_FORFEIT_COST)
    elif rivals:
        proven = (seat for seat in rivals if not seat.player or before[seat.player].played_out)
        met = dict.fromkeys([*career.opponents, *(s.player or rated_as(s.bot) for s in proven)])
        career = replace(
            career,
            played_out=career.played_out + 1,
            duels=career.duels + (len(rivals) == 1),
            opponents=tuple(met)[:OPPONENTS_TO_RANK],
        )
    return replace(career, estimate=Rating(round(value, _DIGITS), round(deviation, _DIGITS)))


def _counts(before: Mapping[str, Career], own: Finish, rival: Finish) -> bool:
    """Whether a seat's result against a rival moves its rating. A loss always counts."""
    if rival.forfeit_round is None or rival.place < own.place:
        return True
    earned = rival.forfeit_round > LAST_EARLY_ROUND and before[rival.player].played_out > 0
    return earned and own.forfeit_round is None


def _score(own: Finish, rival: Finish) -> float:
    return 0.5 if own.place == rival.place else float(own.place < rival.place)


def _updated(rating: Rating, results: Sequence[tuple[Rating, float]]) -> Rating:
    """Glicko's update for the pairs of one game, each a rival's rating and a score from 0 to 1.

    The pairs share the player's own luck. Among n equal seats, the sum of one seat's scores varies
    (n + 1) / 3 times as much as that of independent games, so each pair weighs the inverse.
    """
    if not results:
        return rating
    weight = 3 / (len(results) + 2)
    surprise = information = 0.0
    for rival, score in results:
        slope = 1 / math.sqrt(_SCALE**2 + 3 * (rival.deviation / math.pi) ** 2)
        expected = 1 / (1 + math.exp(slope * (rival.value - rating.value)))
        surprise += weight * slope * (score - expected)
        information += weight * slope**2 * expected * (1 - expected)
    variance = 1 / (1 / (rating.deviation**2 + _DRIFT**2) + information)
    return Rating(rating.value + variance * surprise, math.sqrt(variance))


def _lead(lead: int, own: Finish, seats: Sequence[Finish]) -> int:
    """Only a table with no other player counts, since friends could gang up on the bot."""
    if lead == LEAD_TO_PASS or sum(bool(seat.player) for seat in seats) > 1:
        return lead
    hard = (seat for seat in seats if not seat.player and rated_as(seat.bot) == "hard")
    balance = sum(_score(own, seat) - 0.5 for seat in hard)
    return max(-LEAD_TO_PASS, lead + (balance > 0) - (balance < 0))
