"""Rank 8: Warlord, Diplomat, Marshal."""

from collections.abc import Iterator

from citadels.engine.model.city import plain
from citadels.engine.model.hooks import MILITARY, Character
from citadels.engine.model.moves import Move, Offer
from citadels.engine.model.play import Play
from citadels.engine.model.sentence import Sentence
from citadels.engine.model.state import Seat, State


class _RankEight(Character):
    """None of them can reach into a complete or shielded city, or touch a Keep."""

    rank, income_type = 8, MILITARY

    def moves(self, state: State, seat: Seat) -> Iterator[Move]:
        """What he could do with gold enough."""
        raise NotImplementedError

    def price(self, seat: Seat, owner: Seat, move: Move) -> int:
        raise NotImplementedError

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        for move in self.moves(state, seat):
            price = self.price(seat, state.seats[move.seat - 1], move)
            if price <= seat.gold:
                yield Offer(move, price, None, self.acts_last)

    def why_not(self, state: State, seat: Seat, move: Move) -> Sentence | None:
        if not 0 < move.seat <= len(state.seats):
            return None
        owner = state.at(move.seat)
        if move in self.moves(state, seat):
            return Sentence("move_too_dear", price=self.price(seat, owner, move), gold=seat.gold)
        if move.seat in state.completed:
            return Sentence("city_complete", seat=move.seat)
        if move.seat == state.shielded:
            return Sentence("city_shielded", seat=move.seat)
        if plain(move.district) not in owner.city.names:
            return Sentence("city_lacks_district", seat=move.seat)
        if state.edition.districts[plain(move.district)].safe_from_rank_eight:
            return Sentence("safe_from_rank_eight", card=plain(move.district))
        return None


def _exposed(owner: Seat) -> list[str]:
    return [name for name, card in owner.city.standing.items() if not card.safe_from_rank_eight]


def _targets(state: State, owners: list[Seat]) -> list[tuple[Seat, str]]:
    return [
        (owner, district)
        for owner in owners
        if owner.number != state.shielded and owner.number not in state.completed
        for district in _exposed(owner)
    ]


def _cost_to_rank_eight(owner: Seat, district: str) -> int:
    city = owner.city
    cost = city.cost(district)
    for effect in city.effects:
        cost += effect.surcharge(city.standing[district])
    return cost


class Warlord(_RankEight):
    """Destroys a district, even his own, for its cost less 1."""

    id, verbs = "warlord", ("destroy",)

    def moves(self, state: State, seat: Seat) -> Iterator[Move]:
        for owner, district in _targets(state, state.seats):
            yield Move("destroy", owner.number, district=district)

    def price(self, seat: Seat, owner: Seat, move: Move) -> int:
        return _cost_to_rank_eight(owner, move.district) - 1

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        owner = play.state.at(move.seat)
        play.spend(seat, self.price(seat, owner, move), self.id)
        for other in play.state.others(seat):
            for district in other.city.effects:
                if district.intercepts_ruin(play, other, owner, move.district):
                    return
        play.destroy(owner, move.district, self.id)


class ClassicWarlord(Warlord):
    """Destroying ends his turn."""

    acts_last = True


class Diplomat(_RankEight):
    """Exchanges one of his districts for another seat's, and pays it what theirs costs more."""

    id, verbs = "diplomat", ("exchange",)

    def moves(self, state: State, seat: Seat) -> Iterator[Move]:
        own = _exposed(seat)
        for owner, theirs in _targets(state, state.others(seat)):
            for mine in own:
                if plain(theirs) not in seat.city.names and plain(mine) not in owner.city.names:
                    yield Move("exchange", owner.number, district=theirs, other_district=mine)

    def price(self, seat: Seat, owner: Seat, move: Move) -> int:
        theirs = _cost_to_rank_eight(owner, move.district)
        return max(0, theirs - seat.city.cost(move.other_district))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        owner = play.state.at(move.seat)
        if price := self.price(seat, owner, move):
            play.pay(seat, owner, price, self.id)
        play.move_district(owner, seat, move.district, self.id)
        play.move_district(seat, owner, move.other_district, self.id)
        play.check_complete(seat)
        play.check_complete(owner)


class Marshal(_RankEight):
    """Seizes a district of cost 3 or less whose name he lacks, and pays its owner the cost."""

    id, verbs = "marshal", ("seize",)

    def moves(self, state: State, seat: Seat) -> Iterator[Move]:
        for owner, district in _targets(state, state.others(seat)):
            if owner.city.cost(district) <= 3 and plain(district) not in seat.city.names:
                yield Move("seize", owner.number, district=district)

    def price(self, seat: Seat, owner: Seat, move: Move) -> int:
        return _cost_to_rank_eight(owner, move.district)

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        owner = play.state.at(move.seat)
        play.pay(seat, owner, self.price(seat, owner, move), self.id)
        play.move_district(owner, seat, move.district, self.id)
        play.check_complete(seat)


CARDS = (Warlord(), Diplomat(), Marshal())
