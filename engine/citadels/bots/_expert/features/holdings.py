"""Cities, seats and hands. Each is worked out once, and then compared by identity."""

from functools import lru_cache

from citadels.bots._expert.features.codes import TYPE, UNIQUE, clipped, scale
from citadels.engine import DISTRICT_TYPES, State
from citadels.engine.model.city import City
from citadels.engine.model.edition import Edition
from citadels.engine.model.hooks import Tally
from citadels.engine.model.state import Seat

_GOLD = scale(1, 2, 3, 4, 5, 6, 8)
_HAND = scale(1, 2, 3, 5)
_LACKING = scale(1, 2, 3, 4, 5)
_CACHED = 2048
_MOST_GOLD = 12
"""Training seldom sees more, so the networks would take a hoard to be worth more than it buys."""


class Town:
    """What a city offers its owner, whatever the gold and cards."""

    def __init__(self, edition: Edition, districts: tuple[str, ...]) -> None:
        self.cards = edition.districts
        self.city = city = City(edition, districts)
        self.types = types = [card.type for card in city.cards]
        self.costs = costs = city.costs()
        self.repeats = any(card.allows_repeats for card in city.effects)
        wild = "haunted_quarter" in city.names and types.count("unique") > 1
        self.variety = min(5, len(set(types)) + wild)
        self.points = sum(costs) + 3 * (self.variety == 5)
        self.uniques = UNIQUE.all_of(city.names) if city.effects else UNIQUE[""]
        exposed = [card.cost for card in city.cards if not card.safe_from_rank_eight]
        self.row = clipped(
            *city.income.values(),
            types.count("unique"),
            self.variety,
            self.variety == 4,
            self.variety == 5,
            exposed.count(1),
            exposed.count(2),
            exposed.count(3),
        )

    def price(self, name: str) -> int:
        card = self.cards[name]
        return card.cost - sum([effect.discount(card) for effect in self.city.effects])

    def admits(self, name: str) -> bool:
        return bool(self.cards[name].cost) and (self.repeats or name not in self.city.names)


town_of = lru_cache(_CACHED)(Town)


class PublicSeat:
    """What everyone sees of a seat."""

    __slots__ = ("gold", "hand_size", "income", "lacking", "points", "row", "strength", "town")

    def __init__(
        self, town: Town, goal: int, gold: int, hand: int, museum: int, crowned: bool, bonus: int
    ) -> None:
        city = town.city
        points = town.points + bonus
        if city.effects:
            tally = Tally(town.types, town.costs, gold, hand, museum, crowned)
            points += sum([card.points(tally) for card in city.effects])
        self.town, self.income = town, city.income
        self.gold = min(gold, _MOST_GOLD)
        self.hand_size, self.points = min(hand, 20), min(points, 99)
        self.lacking = max(0, goal - city.size)
        self.strength = 2 * self.points + 2 * city.size + self.gold + min(hand, 4)
        self.row = (
            _GOLD[self.gold]
            + _HAND[self.hand_size]
            + _LACKING[self.lacking]
            + bytes((self.points, crowned))
            + town.row
        )


_standing = lru_cache(_CACHED)(PublicSeat)


def standings(state: State) -> list[PublicSeat]:
    """Each seat's, from seat 1."""
    edition, goal, crown, done = state.edition, state.city_size, state.crown, state.completed
    return [
        _standing(
            town_of(edition, seat.city.districts),
            goal,
            seat.gold,
            len(seat.hand),
            len(seat.museum),
            seat.number == crown,
            (4 if seat.number == done[0] else 2) if seat.number in done else 0,
        )
        for seat in state.seats
    ]


class Hand:
    """What a hand could add to a city."""

    __slots__ = ("prices", "row", "spare", "worst_first")

    def __init__(self, town: Town, cards: tuple[str, ...]) -> None:
        plans = [name for name in dict.fromkeys(cards) if town.admits(name)]
        types = [town.cards[name].type for name in plans]
        self.prices = prices = sorted(map(town.price, plans))
        spare = [name for name in cards if not town.cards[name].points_in_hand]
        for name in plans:
            spare.remove(name)
        self.spare = len(spare)
        self.worst_first = spare + sorted(plans, key=town.price)
        self.worst_first += [name for name in cards if town.cards[name].points_in_hand]
        missing = len({kind for kind in types if kind not in town.types})
        self.row = clipped(
            *map(prices.count, range(1, 7)),
            *map(types.count, DISTRICT_TYPES),
            len(plans) > 0,
            len(plans) > 1,
            len(plans) > 2,
            sum(prices[-3:]),
            len(spare),
            missing,
            town.variety < 5 <= town.variety + missing,
        ) + UNIQUE.all_of(cards)


_hand = lru_cache(_CACHED)(Hand)


def hand_of(state: State, seat: Seat) -> Hand:
    return _hand(town_of(state.edition, seat.city.districts), seat.hand)


@lru_cache(_CACHED)
def reach(hand: Hand, gold: int, builds: int, lacking: int) -> bytes:
    """What could be built from the hand with `gold`, in at most `builds` builds."""
    dearest = count = spent = 0
    for price in hand.prices if builds else ():
        if price <= gold:
            dearest = price
        if count < builds and spent + price <= gold:
            count, spent = count + 1, spent + price
    return bytes((dearest, count > 0, count > 1, count > 2, 0 < lacking <= count))


@lru_cache(_CACHED)
def fit(town: Town, name: str) -> bytes:
    """What a district is, and how it suits a city."""
    card = town.cards[name]
    alike = town.types.count(card.type)
    return (
        UNIQUE[name]
        + TYPE[card.type]
        + clipped(
            card.cost,
            card.cost == 1,
            card.cost >= 5,
            not town.admits(name),
            alike,
            not alike,
            not alike and town.variety == 3,
            not alike and town.variety == 4,
        )
    )
