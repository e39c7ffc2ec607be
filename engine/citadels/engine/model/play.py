"""One event in the making: the things that rules can do, each recorded as a fact."""

from msgspec import Struct
from msgspec.structs import replace

from citadels.engine.model.chance import Chance
from citadels.engine.model.facts import (
    CardsMoved,
    Completed,
    Fact,
    GoldMoved,
    Mark,
    Marked,
    Shuffled,
)
from citadels.engine.model.hooks import Card
from citadels.engine.model.places import BANK, CITY, DECK, HAND, MUSEUM, PURSE
from citadels.engine.model.state import Seat, State, Step


class Play(Struct, gc=False):
    """Applies each fact as it is recorded, so that the next rule sees its outcome."""

    state: State
    chance: Chance
    facts: list[Fact] = []  # msgspec gives each its own

    def record(self, fact: Fact) -> None:
        fact.apply(self.state)
        self.facts.append(fact)

    def then(self, *steps: Step) -> None:
        """Makes these steps the next, in this order, ahead of those already waiting."""
        self.state.steps += steps[::-1]

    def settle(self) -> None:
        """Runs the steps that need no decision."""
        state = self.state
        while state.steps:
            state.question = state.steps[-1].advance(self)
            if state.question:
                return
        state.question = None

    def use(self, card: Card) -> None:
        turn = self.state.turn
        self.state.turn = replace(turn, used=(*turn.used, card.id))

    def mark(self, seat: Seat, mark: Mark, cause: str, real: str, *decoys: str) -> None:
        characters = self.state.by_rank((real, *decoys))
        self.record(Marked(seat.number, mark, characters, cause, real if decoys else ""))

    def gain(self, seat: Seat, gold: int, cause: str) -> None:
        if gold:
            self.record(GoldMoved(BANK, PURSE[seat.number], gold, cause))

    def spend(self, seat: Seat, gold: int, cause: str) -> None:
        if gold:
            self.record(GoldMoved(PURSE[seat.number], BANK, gold, cause))

    def pay(self, seat: Seat, other: Seat, gold: int, cause: str) -> None:
        """Recorded even for no gold: a theft that finds an empty purse is news too."""
        self.record(GoldMoved(PURSE[seat.number], PURSE[other.number], gold, cause))

    def draw(self, seat: Seat, count: int, cause: str) -> None:
        if count:
            self.record(CardsMoved(DECK, HAND[seat.number], self.state.deck[:count], cause))

    def discard(self, seat: Seat, cards: tuple[str, ...], cause: str) -> None:
        self.record(CardsMoved(HAND[seat.number], DECK, cards, cause))

    def hand_over(self, seat: Seat, other: Seat, cards: tuple[str, ...], cause: str) -> None:
        self.record(CardsMoved(HAND[seat.number], HAND[other.number], cards, cause))

    def take_at_random(self, seat: Seat, other: Seat, cause: str) -> None:
        card = self.chance.pick(other.hand)
        self.record(CardsMoved(HAND[other.number], HAND[seat.number], (card,), cause, random=True))

    def shuffle(self, cause: str) -> None:
        self.record(Shuffled(self.chance.shuffle(self.state.deck), cause))

    def destroy(self, owner: Seat, district: str, cause: str) -> None:
        self._leave_city(owner, district, DECK, DECK, cause)

    def move_district(self, owner: Seat, other: Seat, district: str, cause: str) -> None:
        self._leave_city(owner, district, CITY[other.number], MUSEUM[other.number], cause)

    def _leave_city(self, owner: Seat, district: str, to: str, cards_to: str, cause: str) -> None:
        card = owner.city.standing[district]
        self.record(CardsMoved(CITY[owner.number], to, (district,), cause))
        if card.holds_cards and owner.museum:
            self.record(CardsMoved(MUSEUM[owner.number], cards_to, owner.museum, card.id))

    def check_complete(self, seat: Seat) -> None:
        state = self.state
        if seat.city.size >= state.city_size and seat.number not in state.completed:
            self.record(Completed(seat.number, "complete" if state.completed else "first_complete"))
