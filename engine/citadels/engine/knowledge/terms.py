"""What an offer would cost and bring. It is worked out from the public board, so it leaks nothing.

Games that never ask for it pay nothing for it.
"""

from functools import lru_cache

from msgspec.structs import replace

from citadels.engine.cards.characters.rank7 import Navigator, Scholar
from citadels.engine.cards.characters.rank9 import TaxCollector
from citadels.engine.cards.districts.actions import Armory, Laboratory, Smithy
from citadels.engine.model.board import Built, Place, SeatView, Terms, TurnView, View
from citadels.engine.model.city import City
from citadels.engine.model.moves import Move, Offer
from citadels.engine.rules.gathering import gathering_amounts
from citadels.engine.setup.editions import EDITIONS

_NOTHING = Terms()
_DECK = Place("deck")


def terms(offer: Offer, view: View) -> Terms:
    """What making one of the offers of the view's prompt would cost its seat, and bring it."""
    move, price, prompt = offer.move, offer.price, view.prompt
    if prompt is None:
        raise ValueError("The game is over, so nothing is on offer.")
    mover, turn = view.seats[prompt.seat - 1], view.turn or TurnView()
    named = view.seats[move.seat - 1] if move.seat else mover
    match move.verb:
        case "build":
            return _build(offer, view, mover)
        case "take_gold" | "draw":
            return _gather(move, view, mover)
        case "income":
            return _income(move, view, mover, turn)
        case "destroy" | "armory" | "exchange" | "seize":
            return _attack(offer, view, mover)
        case "keep" | "take" | "recover":
            return Terms(gold_paid=price, cards_gained=1)
        case "confiscate":
            tax = _tax(view, mover, mover.gold)
            return Terms(tax=tax, districts_gained=(prompt.district,))
        case "spy" | "reveal":
            return Terms(may_gain=True)
        case "bribe":
            return Terms(gold_paid=price, paid_to=_blackmailer(view))
        case "pass" if prompt.kind == "threat":
            return Terms(gold_at_risk=mover.gold)
        case "swap_hands":
            hand = Place("hand", move.seat) if mover.hand_size else None
            return Terms(cards_gained=named.hand_size, hand_lost=bool(hand), lost_to=hand)
        case "redraw":
            return Terms(items_lost=True, cards_per_item=1, lost_to=_DECK)
        case "look":
            return Terms(cards_shown=named.hand_size, cards_gained=1)
        case "foresee":
            hands = sum(1 for seat in view.seats if seat.hand_size and seat is not mover)
            return Terms(cards_gained=hands, cards_owed=hands)
        case "give":
            return Terms(cards_lost=(move.district,), lost_to=Place("hand", move.seat))
        case "crown":
            fee = move.option
            return Terms(gold_gained=int(fee == "gold"), cards_gained=int(fee == "card"))
        case "alms":
            return Terms(gold_gained=1)
        case "navigate" if move.option == "gold":
            return Terms(gold_gained=Navigator.amount)
        case "navigate":
            return Terms(cards_gained=min(Navigator.amount, view.deck_size))
        case "study":
            return Terms(cards_shown=min(Scholar.shown, view.deck_size), cards_gained=1)
        case "collect_tax":
            return Terms(gold_gained=view.tax)
        case "laboratory":
            laboratory = EDITIONS[view.edition].districts[Laboratory.id]
            assert isinstance(laboratory, Laboratory)
            return Terms(gold_gained=laboratory.gold, cards_lost=(move.district,), lost_to=_DECK)
        case "museum":
            return Terms(cards_lost=(move.district,), lost_to=Place("museum", mover.seat))
        case "smithy":
            return Terms(gold_paid=price, cards_gained=min(Smithy.cards, view.deck_size))
    return Terms(gold_paid=price) if price else _NOTHING


def _gather(move: Move, view: View, mover: SeatView) -> Terms:
    gold, shown, kept = gathering_amounts(_city(view.edition, mover.city))
    if move.verb == "take_gold":
        return Terms(gold_gained=gold)
    shown = min(shown, view.deck_size)
    if shown <= kept:
        return Terms(cards_gained=shown)
    return Terms(cards_shown=shown, cards_gained=int(kept))


def _income(move: Move, view: View, mover: SeatView, turn: TurnView) -> Terms:
    character = EDITIONS[view.edition].characters[turn.character]
    amount = _city(view.edition, mover.city).income[character.income_type]
    cards = amount if character.income_in_cards else move.count
    return Terms(gold_gained=amount - cards, cards_gained=min(cards, view.deck_size))


def _build(offer: Offer, view: View, mover: SeatView) -> Terms:
    move, most_cards = offer.move, offer.blank.max if offer.blank else 0
    tax = _tax(view, mover, mover.gold - offer.price + most_cards)
    built = Terms(gold_paid=offer.price, tax=tax, districts_gained=(move.district,))
    if move.other_district:
        return _giving_up(built, mover, (move.other_district,), _DECK)
    if offer.blank:
        lost_to = Place("hand", move.seat) if move.seat else _DECK
        return replace(built, items_lost=True, gold_per_item=1, lost_to=lost_to)
    return built


def _attack(offer: Offer, view: View, mover: SeatView) -> Terms:
    move, target = offer.move, (offer.move.district,)
    if move.verb in ("exchange", "seize"):
        payee = move.seat if offer.price else 0
        taken = Terms(
            gold_paid=offer.price, paid_to=payee, districts_gained=target, rival_loses=target
        )
        if move.verb == "seize":
            return taken
        return _giving_up(taken, mover, (move.other_district,), Place("city", move.seat))
    own: tuple[str, ...]
    own, rivals = (target, ()) if move.seat == mover.seat else ((), target)
    if move.verb == "armory":
        armory = next(built for built in mover.city if built.id == Armory.id)
        own = (_standing(armory), *own)
    razed = Terms(gold_paid=offer.price, rival_loses=rivals)
    return _giving_up(razed, mover, own, _DECK) if own else razed


def _giving_up(rest: Terms, mover: SeatView, districts: tuple[str, ...], to: Place) -> Terms:
    under = sum([built.cards_under for built in mover.city if _standing(built) in districts])
    return replace(rest, districts_lost=districts, museum_cards_lost=under, lost_to=to)


def _tax(view: View, builder: SeatView, gold_left: int) -> int:
    turn = view.turn or TurnView()
    exempt = (turn.character, turn.seat) == (TaxCollector.id, builder.seat)
    return int(view.cast[-1].id == TaxCollector.id and gold_left > 0 and not exempt)


def _blackmailer(view: View) -> int:
    """The seat that made the threats: the Witch's, if she bewitched the Blackmailer."""
    first, second = view.cast[:2]
    return first.holder if second.bewitched else second.holder


def _standing(built: Built) -> str:
    return built.id + "+" * built.beautified


@lru_cache(1024)
def _city(edition: str, city: tuple[Built, ...]) -> City:
    return City(EDITIONS[edition], tuple([built.id for built in city]))
