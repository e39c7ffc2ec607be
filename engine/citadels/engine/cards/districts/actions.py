"""Unique districts that give their owner a move."""

from collections.abc import Iterable, Iterator
from math import inf

from citadels.engine.model.facts import CardsMoved, Passed, Swapped, without
from citadels.engine.model.hooks import District, Tally
from citadels.engine.model.moves import PASS, Move, Offer
from citadels.engine.model.places import HAND, MUSEUM
from citadels.engine.model.play import Play
from citadels.engine.model.sentence import Sentence
from citadels.engine.model.state import Question, Seat, State


class Armory(District):
    """Is destroyed to destroy any other district, free. Neither city may be complete."""

    id, cost, verbs = "armory", 3, ("armory",)
    uses = inf

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        for owner in state.seats:
            if seat.number not in state.completed and owner.number not in state.completed:
                districts = owner.city.districts
                if owner is seat:
                    districts = without(districts, seat.city.copies_of(self)[0])
                for district in dict.fromkeys(districts):
                    yield Offer(Move("armory", owner.number, district=district))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.destroy(seat, seat.city.copies_of(self)[0], self.id)
        play.destroy(play.state.at(move.seat), move.district, self.id)


class Laboratory(District):
    """Once a turn, discards a card for 2 gold."""

    id, cost, verbs = "laboratory", 5, ("laboratory",)
    gold = 2

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return [Offer(Move("laboratory", district=card)) for card in dict.fromkeys(seat.hand)]

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.discard(seat, (move.district,), self.id)
        play.gain(seat, self.gold, self.id)


class ClassicLaboratory(Laboratory):
    gold = 1


class Museum(District):
    """Once a turn, takes a card under it, hidden. Each is worth 1 point."""

    id, cost, verbs = "museum", 4, ("museum",)
    holds_cards = True
    max_in_position = 1

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return [Offer(Move("museum", district=card)) for card in dict.fromkeys(seat.hand)]

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.record(CardsMoved(HAND[seat.number], MUSEUM[seat.number], (move.district,), self.id))

    def points(self, tally: Tally) -> int:
        return tally.cards_under


class Smithy(District):
    """Once a turn, gives 3 cards for 2 gold."""

    id, cost, verbs = "smithy", 5, ("smithy",)
    cards = 3

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        if seat.gold >= 2 and state.deck:
            yield Offer(Move("smithy"), 2)

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.spend(seat, 2, self.id)
        play.draw(seat, self.cards, self.id)

    def why_not(self, state: State, seat: Seat, move: Move) -> Sentence | None:
        return Sentence("smithy_too_dear", gold=seat.gold) if seat.gold < 2 else None


class Theater(District):
    """After the draft, its owner may swap characters with another seat, unseen."""

    id, cost = "theater", 6
    max_in_position = 1

    def draft_ends(self, play: Play, seat: Seat) -> None:
        play.then(SwapCharacters(seat.number))


class SwapCharacters(Question, frozen=True, tag="theater"):
    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        for other in state.others(seat):
            for given in seat.characters if len(seat.characters) > 1 else [""]:
                yield Offer(Move("swap_characters", other.number, given))
        yield PASS

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        if move.verb == "pass":
            play.record(Passed(seat.number, Theater.id))
            return
        theirs = play.state.at(move.seat).characters
        if move.character:
            given, taken = move.character, play.chance.pick(sorted(theirs))
        else:
            given, taken = seat.characters[0], theirs[0]
        play.record(Swapped(seat.number, move.seat, given, taken, Theater.id, len(theirs) > 1))


CARDS = (Armory(), Laboratory(), Museum(), Smithy(), Theater())
