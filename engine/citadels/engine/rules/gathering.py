"""Gathering: gold, or a choice of cards."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from citadels.engine.model.city import City
from citadels.engine.model.facts import CardsMoved
from citadels.engine.model.moves import Move, Offer
from citadels.engine.model.places import DECK, DRAWN, HAND
from citadels.engine.model.play import Play
from citadels.engine.model.state import Question, Seat, State

_GOLD_ONLY = (Offer(Move("take_gold")),)
_GOLD_OR_CARDS = (*_GOLD_ONLY, Offer(Move("draw")))


def gathering_offers(state: State) -> tuple[Offer, ...]:
    return _GOLD_OR_CARDS if state.deck else _GOLD_ONLY


def gathering_amounts(city: City) -> tuple[int, int, float]:
    """The gold that the city's owner may take, or the cards that they draw and keep."""
    gold, shown, kept = 2, 2, 1.0
    for district in city.effects:
        gold = max(gold, district.gathered_gold)
        shown = max(shown, district.gathered_cards)
        kept = max(kept, district.kept_cards)
    return gold, shown, kept


def gather(play: Play, seat: Seat, move: Move) -> None:
    state = play.state
    state.turn = replace(state.turn, gathered=True)
    gold, shown, kept = gathering_amounts(seat.city)
    if move.verb == "take_gold":
        play.gain(seat, gold, "gather")
    elif min(shown, len(state.deck)) <= kept:
        play.draw(seat, shown, "gather")
    else:
        draw_and_keep(play, seat, shown, int(kept), "gather")


def draw_and_keep(play: Play, seat: Seat, shown: int, kept: int, cause: str) -> None:
    play.record(CardsMoved(DECK, DRAWN[seat.number], play.state.deck[:shown], cause))
    play.then(KeepCards(seat.number, cause, kept))


class Gather(Question, frozen=True, tag="gather"):
    """A turn that is not open yet, or never will be."""

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return gathering_offers(state)

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        gather(play, seat, move)


@lru_cache(4096)
def _keep_offers(drawn: tuple[str, ...]) -> tuple[Offer, ...]:
    return tuple([Offer(Move("keep", district=card)) for card in dict.fromkeys(drawn)])


class KeepCards(Question, frozen=True, tag="keep"):
    cause: str
    count: int = 1

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return _keep_offers(seat.drawn)

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        drawn = DRAWN[seat.number]
        play.record(CardsMoved(drawn, HAND[seat.number], (move.district,), self.cause))
        if self.count > 1:
            play.then(replace(self, count=self.count - 1))
        elif seat.drawn:
            play.record(CardsMoved(drawn, DECK, seat.drawn, self.cause))
