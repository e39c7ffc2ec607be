"""Unique districts that change what may be built, or how it is paid for."""

from collections.abc import Iterator

from citadels.engine.model.facts import without
from citadels.engine.model.hooks import UNIQUE, District
from citadels.engine.model.moves import Blank, Move, Offer
from citadels.engine.model.play import Play
from citadels.engine.model.sentence import Sentence
from citadels.engine.model.state import Seat, State


class Factory(District):
    """Its owner builds other unique districts for 1 gold less."""

    id, cost = "factory", 5

    def discount(self, district: District) -> int:
        return 1 if district.type == UNIQUE and district is not self else 0


class Framework(District):
    """Can be destroyed in place of paying for a build."""

    id, cost = "framework", 3

    def payments(self, state: State, seat: Seat, prices: dict[District, int]) -> Iterator[Offer]:
        for framework in seat.city.copies_of(self):
            for district in prices:
                yield Offer(Move("build", district=district.id, other_district=framework))


class Monument(District):
    """Cannot be built in a city of 5 or more districts. Counts as 2 towards completing it."""

    id, cost = "monument", 4
    size = 2
    max_in_position = 1

    def obstacle(self, seat: Seat) -> Sentence | None:
        crowded = len(seat.city.districts) >= 5
        return Sentence("monument_too_late") if crowded else None


class Necropolis(District):
    """Can be built by destroying any one of the builder's districts in place of paying."""

    id, cost = "necropolis", 5

    def own_payments(self, seat: Seat, price: int, hand: tuple[str, ...]) -> Iterator[Offer]:
        for district in seat.city.standing:
            yield Offer(Move("build", district=self.id, other_district=district))


class Quarry(District):
    """Its owner may build names that the city already has."""

    id, cost = "quarry", 5
    allows_repeats = True


class Stables(District):
    """Building it does not count against the limit."""

    id, cost = "stables", 2
    outside_limit = True


class ThievesDen(District):
    """Any of its price can be paid in cards, each worth 1 gold."""

    id, cost = "thieves_den", 6

    def own_payments(self, seat: Seat, price: int, hand: tuple[str, ...]) -> Iterator[Offer]:
        spare = without(hand, self.id)
        fewest, most = max(1, price - seat.gold), min(price, len(spare))
        if fewest <= most:
            move = Move("build", district=self.id, option="cards")
            yield Offer(move, price, Blank(spare, fewest, most))

    def pay_with_cards(self, play: Play, seat: Seat, move: Move, price: int) -> int:
        play.discard(seat, move.items, self.id)
        return price - len(move.items)


CARDS = (Factory(), Framework(), Monument(), Necropolis(), Quarry(), Stables(), ThievesDen())
