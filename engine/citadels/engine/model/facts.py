"""What can happen, as it is stored. Applying a fact runs no rule.

Tags and field names are a stored format: add to them, and never change them.
"""

from typing import Literal

from msgspec import Struct

from citadels.engine.model.board import Result
from citadels.engine.model.city import City, plain
from citadels.engine.model.places import BANK, PLACES, PURSE, TAX
from citadels.engine.model.state import State

Mark = Literal["killed", "robbed", "bewitched", "warranted", "threatened"]

_PURSES = {place: index for index, place in enumerate(PURSE[1:])}


def without(pile: tuple[str, ...], card: str) -> tuple[str, ...]:
    """The pile less that card. Of two alike, the first goes."""
    rest = list(pile)
    rest.remove(card)
    return tuple(rest)


def _without_all(pile: tuple[str, ...], cards: tuple[str, ...]) -> tuple[str, ...]:
    if pile[: len(cards)] == cards:
        return pile[len(cards) :]
    rest = list(pile)
    for card in cards:
        rest.remove(card)
    return tuple(rest)


class Fact(Struct, frozen=True, gc=False, omit_defaults=True, tag_field="fact"):
    """One thing that happened. Some only tell the story, and change nothing."""

    def apply(self, state: State) -> None:
        pass


class RoundBegan(Fact, frozen=True, tag="round"):
    round: int

    def apply(self, state: State) -> None:
        state.round = self.round
        state.pool = tuple(state.cast)
        state.face_up = state.face_down = state.revealed = state.marks = state.turned = ()
        state.shielded = 0
        for seat in state.seats:
            seat.characters = seat.built = ()


class Shuffled(Fact, frozen=True, tag="shuffled"):
    deck: tuple[str, ...]
    cause: str

    def apply(self, state: State) -> None:
        if sorted(self.deck) != sorted(state.deck):
            raise ValueError("a shuffle changed the cards")
        state.deck = self.deck


class SetAside(Fact, frozen=True, tag="set_aside"):
    character: str
    face_up: bool = False
    seat: int = 0
    """With none, chance chose."""

    def apply(self, state: State) -> None:
        state.pool = without(state.pool, self.character)
        if self.face_up:
            state.face_up += (self.character,)
        else:
            state.face_down += (self.character,)


class Picked(Fact, frozen=True, tag="picked"):
    seat: int
    character: str

    def apply(self, state: State) -> None:
        if self.character in state.face_down:
            state.face_down = without(state.face_down, self.character)
        else:
            state.pool = without(state.pool, self.character)
        seat = state.at(self.seat)
        held = (*seat.characters, self.character)
        seat.characters = state.by_rank(held) if seat.characters else held


class Swapped(Fact, frozen=True, tag="swapped"):
    seat: int
    other: int
    given: str
    taken: str
    cause: str
    random: bool = False

    def apply(self, state: State) -> None:
        seat, other = state.at(self.seat), state.at(self.other)
        seat.characters = state.by_rank((*without(seat.characters, self.given), self.taken))
        other.characters = state.by_rank((*without(other.characters, self.taken), self.given))


class Revealed(Fact, frozen=True, tag="revealed"):
    seat: int
    character: str
    cause: str

    def apply(self, state: State) -> None:
        if self.character not in state.at(self.seat).characters:
            raise ValueError("a seat revealed a character that it does not hold")
        state.revealed += (self.character,)


class TookOver(Fact, frozen=True, tag="took_over"):
    seat: int
    character: str
    cause: str


class Crowned(Fact, frozen=True, tag="crowned"):
    seat: int
    cause: str
    random: bool = False

    def apply(self, state: State) -> None:
        state.crown = state.at(self.seat).number


class Marked(Fact, frozen=True, tag="marked"):
    seat: int
    mark: Mark
    characters: tuple[str, ...]
    """By rank, so that the order does not give away the real one."""
    cause: str
    real: str = ""
    """Set only where there are decoys."""

    def apply(self, state: State) -> None:
        state.marks += (self,)


class Turned(Fact, frozen=True, tag="turned"):
    seat: int
    mark: Mark
    character: str
    face: Literal["real", "decoy"]
    cause: str

    def apply(self, state: State) -> None:
        state.turned += (self,)


class Looked(Fact, frozen=True, tag="looked"):
    seat: int
    other: int
    hand: tuple[str, ...]
    count: int
    cause: str
    type: str = ""


class Shielded(Fact, frozen=True, tag="shielded"):
    seat: int
    cause: str

    def apply(self, state: State) -> None:
        state.shielded = self.seat


class GoldMoved(Fact, frozen=True, tag="gold"):
    source: str
    target: str
    count: int
    cause: str

    def apply(self, state: State) -> None:
        if self.count < 0:
            raise ValueError("less than no gold moved")
        if self.source != BANK:
            _add_gold(state, self.source, -self.count)
        if self.target != BANK:
            _add_gold(state, self.target, self.count)


def _add_gold(state: State, place: str, count: int) -> None:
    if place == TAX:
        state.tax = gold = state.tax + count
    else:
        seat = state.seats[_PURSES[place]]
        seat.gold = gold = seat.gold + count
    if gold < 0:
        raise ValueError(f"{place} lacks the gold")


class CardsMoved(Fact, frozen=True, tag="cards"):
    """District cards move. They join a pile at its end, which for the deck is the bottom."""

    source: str
    target: str
    cards: tuple[str, ...]
    cause: str
    random: bool = False

    def apply(self, state: State) -> None:
        source, target, cards = PLACES[self.source], PLACES[self.target], self.cards
        match source.zone:
            case "deck":
                state.deck = _without_all(state.deck, cards)
            case "hand":
                seat = state.seats[source.seat - 1]
                seat.hand = _without_all(seat.hand, cards)
            case "drawn":
                seat = state.seats[source.seat - 1]
                seat.drawn = _without_all(seat.drawn, cards)
            case "city":
                seat = state.seats[source.seat - 1]
                seat.city = City(state.edition, _without_all(seat.city.districts, cards))
                if target.zone != "city":
                    cards = tuple(map(plain, cards))
            case "museum":
                seat = state.seats[source.seat - 1]
                seat.museum = _without_all(seat.museum, cards)
            case "table":
                state.table = _without_all(state.table, cards)
            case _:
                raise ValueError(f"{self.source} holds no cards")
        match target.zone:
            case "hand":
                seat = state.seats[target.seat - 1]
                seat.hand = tuple(sorted(seat.hand + cards))
            case "drawn":
                state.seats[target.seat - 1].drawn += cards
            case "deck":
                state.deck += cards
            case "city":
                seat = state.seats[target.seat - 1]
                seat.city = City(state.edition, cards, seat.city)
                if source.zone != "city":
                    seat.built += cards
            case "museum":
                state.seats[target.seat - 1].museum += cards
            case "table":
                state.table += cards
            case _:
                raise ValueError(f"{self.target} holds no cards")


class Beautified(Fact, frozen=True, tag="beautified"):
    seat: int
    district: str
    cause: str

    def apply(self, state: State) -> None:
        seat = state.at(self.seat)
        districts = list(seat.city.districts)
        districts[districts.index(self.district)] += "+"
        seat.city = City(state.edition, tuple(districts))


class Completed(Fact, frozen=True, tag="completed"):
    seat: int
    cause: str

    def apply(self, state: State) -> None:
        state.completed += (self.seat,)


class Passed(Fact, frozen=True, tag="passed"):
    seat: int
    cause: str


class TurnEnded(Fact, frozen=True, tag="turn_ended"):
    seat: int
    character: str


class Scored(Fact, frozen=True, tag="scored"):
    result: Result

    def apply(self, state: State) -> None:
        state.result = self.result
