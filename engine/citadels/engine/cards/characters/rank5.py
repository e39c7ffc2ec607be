"""Rank 5: Bishop, Abbot, Cardinal."""

from collections.abc import Iterator, Sequence

from citadels.engine.model.facts import Shielded, without
from citadels.engine.model.hooks import RELIGIOUS, Character, District
from citadels.engine.model.moves import Blank, Move, Offer
from citadels.engine.model.play import Play
from citadels.engine.model.sentence import Sentence
from citadels.engine.model.state import Seat, State


class Bishop(Character):
    """Shields his city from rank 8 for the rest of the round."""

    id, rank, income_type = "bishop", 5, RELIGIOUS

    def turn_opens(self, play: Play, seat: Seat) -> None:
        play.record(Shielded(seat.number, self.id))


class Abbot(Character):
    """Takes his income in any mix of gold and cards, and 1 gold from a richest seat."""

    id, rank, income_type, verbs = "abbot", 5, RELIGIOUS, ("alms",)

    def income_offers(self, amount: int) -> Sequence[Offer]:
        mixes = [Offer(Move("income", option="cards", count=n + 1)) for n in range(amount)]
        return [*super().income_offers(amount), *mixes]

    def take_income(self, play: Play, seat: Seat, amount: int, move: Move) -> None:
        play.gain(seat, amount - move.count, "income")
        play.draw(seat, move.count, "income")

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        most = max(other.gold for other in state.seats)
        for other in state.others(seat):
            if other.gold == most > seat.gold:
                yield Offer(Move("alms", other.number))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.pay(play.state.at(move.seat), seat, 1, self.id)

    def why_not(self, state: State, seat: Seat, move: Move) -> Sentence | None:
        return Sentence("alms_from_richest")


class Cardinal(Character):
    """His income is cards. Once, short of gold for a build, he buys the rest with cards."""

    id, rank, income_type = "cardinal", 5, RELIGIOUS
    income_in_cards = True

    def payments(self, state: State, seat: Seat, prices: dict[District, int]) -> Iterator[Offer]:
        if self.id in state.turn.used:
            return
        for district, price in prices.items():
            shortfall, spare = price - seat.gold, without(seat.hand, district.id)
            for other in state.others(seat):
                if 0 < shortfall <= min(len(spare), other.gold):
                    move = Move("build", other.number, district=district.id, option="cards")
                    yield Offer(move, price, Blank(spare, shortfall, shortfall))

    def pay_with_cards(self, play: Play, seat: Seat, move: Move, price: int) -> int:
        other = play.state.at(move.seat)
        play.use(self)
        play.pay(other, seat, len(move.items), self.id)
        play.hand_over(seat, other, tuple(sorted(move.items)), self.id)
        return price


CARDS = (Bishop(), Abbot(), Cardinal())
