"""Building. Every build takes this one path, however it is paid for."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from citadels.engine.model.edition import Edition
from citadels.engine.model.facts import CardsMoved
from citadels.engine.model.hooks import UNIQUE, Character, District
from citadels.engine.model.moves import Move, Offer
from citadels.engine.model.places import CITY, HAND
from citadels.engine.model.play import Play
from citadels.engine.model.sentence import Sentence
from citadels.engine.model.state import Seat, State

_REPEATED = Sentence("repeated_district")


def build_offers(
    state: State, seat: Seat, cards: Sequence[str], hand: tuple[str, ...]
) -> list[Offer]:
    """Every way to build each of those cards of the hand, whatever the limit."""
    if not cards:
        return []
    character, districts = state.cast[state.turn.character], state.edition.districts
    prices: dict[District, int] = {}
    offers: list[Offer] = []
    others: list[Offer] = []
    effects, built = seat.city.effects, seat.city.names
    for card in dict.fromkeys(cards):
        district = districts[card]
        unique = district.type == UNIQUE  # a basic district has no rules of its own
        if (unique or card in built) and _obstacle(character, seat, district):
            continue
        price = prices[district] = _price(seat, district) if effects else district.cost
        if price <= seat.gold:
            offers.append(_for_gold(card, price))
        if unique:
            others += district.own_payments(seat, price, hand)
    others += character.payments(state, seat, prices)
    for effect in effects:
        others += effect.payments(state, seat, prices)
    return [*offers, *dict.fromkeys(others)] if others else offers


@cache
def _for_gold(district: str, price: int) -> Offer:
    return Offer(Move("build", district=district), price)


def within_limit(state: State, seat: Seat, character: Character) -> Sequence[str]:
    """The cards of the hand that the turn's build limit leaves open."""
    if state.turn.builds_left:
        return seat.hand
    if not character.build_limit:
        return ()
    free = _outside_limit(state.edition, character)
    return () if free.isdisjoint(seat.hand) else [card for card in seat.hand if card in free]


def build(play: Play, seat: Seat, move: Move, *, counted: bool = True) -> None:
    """Pays for a card of the hand and builds it, unless a character steps in."""
    state, turn = play.state, play.state.turn
    character, district = state.cast[turn.character], state.edition.districts[move.district]
    if counted and district.id not in _outside_limit(state.edition, character):
        state.turn = turn = replace(turn, builds_left=turn.builds_left - 1)
    if move.other_district:
        play.destroy(seat, move.other_district, "sacrifice")
    else:
        price = _price(seat, district)
        if move.items:
            price = (character if move.seat else district).pay_with_cards(play, seat, move, price)
        play.spend(seat, price, "build")
        state.turn = replace(state.turn, paid_builds=turn.paid_builds + 1, spent=turn.spent + price)
        if not turn.paid_builds:
            for mark in state.marks_on(character.id):
                if state.cast[mark.cause].intercepts_build(play, mark, district.id, price):
                    return
    enter_city(play, HAND[seat.number], seat, district.id, "build")


def enter_city(play: Play, source: str, owner: Seat, district: str, cause: str) -> None:
    play.record(CardsMoved(source, CITY[owner.number], (district,), cause))
    play.check_complete(owner)
    for character in play.state.cast.values():
        character.any_build(play, owner)


def why_not_build(state: State, seat: Seat, move: Move) -> Sentence | None:
    """What stops a build from a card that is at hand, the limit aside."""
    district = state.edition.districts[move.district]
    if obstacle := _obstacle(state.cast[state.turn.character], seat, district):
        return obstacle
    price = _price(seat, district)
    if move == Move("build", district=district.id) and price > seat.gold:
        return Sentence("build_too_dear", card=district.id, price=price, gold=seat.gold)
    return None


def _obstacle(character: Character, seat: Seat, district: District) -> Sentence | None:
    if district.id in seat.city.names and not (
        character.builds_repeats or any(effect.allows_repeats for effect in seat.city.effects)
    ):
        return _REPEATED
    return district.obstacle(seat)


def _price(seat: Seat, district: District) -> int:
    price = district.cost
    for effect in seat.city.effects:
        price -= effect.discount(district)
    return price


@cache
def _outside_limit(edition: Edition, character: Character) -> frozenset[str]:
    """The districts that do not count towards that character's build limit."""
    cards = edition.districts.values()
    return frozenset(c.id for c in cards if c.outside_limit or c.type == character.unlimited_type)
