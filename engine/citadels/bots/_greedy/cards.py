"""Which cards to get, keep and part with."""

from collections import Counter

from citadels.bots._greedy.outlook import Outlook
from citadels.engine import Move, Offer, fill


def keep(outlook: Outlook, offers: list[Offer]) -> Move:
    def worth(offer: Offer) -> float:
        card = offer.move.district
        if card in outlook.hand:
            return 0
        too_late = outlook.last_round and outlook.cost(card) > outlook.me.gold
        return 0 if too_late else outlook.card_worth(card)

    return outlook.best(offers, worth, whim=0.1)


def give(outlook: Outlook, offers: list[Offer]) -> Move:
    def loss(card: str) -> float:
        return outlook.card_worth(card) - 10 * (card in outlook.spare)

    return outlook.best(offers, lambda offer: -loss(offer.move.district), whim=0.1)


def swap_hands(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Takes a fuller hand, once it has built what it can from its own."""
    if _about_to_build(outlook):
        return None
    own = (len(outlook.plans) + len(outlook.hand)) / 2 + 3 * ("secret_vault" in outlook.hand)

    def worth(offer: Offer) -> float:
        seat = offer.move.seat
        return (outlook.seat(seat).hand_size - own - 0.4) * (1 + outlook.danger[seat] / 2)

    return outlook.best_if_any(offers, worth)


def redraw(outlook: Outlook, offers: list[Offer]) -> Move | None:
    if _about_to_build(outlook) or not (outlook.spare and outlook.view.deck_size):
        return None
    return fill(offers[0], outlook.spare)


def look(outlook: Outlook, offers: list[Offer]) -> Move:
    def worth(offer: Offer) -> float:
        return outlook.seat(offer.move.seat).hand_size + outlook.danger[offer.move.seat]

    return outlook.best(offers, worth)


def spy(outlook: Outlook, offers: list[Offer]) -> Move:
    """Names the type that is commonest among the cards it cannot see, in a full, rich hand."""
    unseen: Counter[str] = Counter()
    for district in outlook.districts.values():
        if district.type != "unique" or district.id in outlook.view.uniques:
            unseen[district.type] += district.copies
    for seat in outlook.view.seats:
        for built in seat.city:
            unseen[outlook.districts[built.id].type] -= 1

    def worth(offer: Offer) -> float:
        rival = outlook.seat(offer.move.seat)
        return rival.hand_size * (2 + min(2, rival.gold)) * unseen[offer.move.option] / 50

    return outlook.best(offers, worth, whim=1)


def laboratory(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Sells a spare card, or the least of three plans."""
    for_sale = outlook.spare or outlook.plans[2:][::-1]
    return _offer_of(offers, for_sale)


def museum(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Shows a spare card, or in the last round any that it could not build."""
    exhibits = outlook.spare or outlook.plans[0 if outlook.last_round else 3 :][::-1]
    return _offer_of(offers, exhibits)


def smithy(outlook: Outlook, offers: list[Offer]) -> Move | None:
    if outlook.last_round:
        wanted = "map_room" in outlook.city
    else:
        wanted = not outlook.plans or (len(outlook.plans) == 1 and outlook.me.gold >= 6)
    return offers[0].move if wanted else None


def recover(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Pays the Graveyard's gold for a district that it could build."""
    assert outlook.view.prompt
    card = outlook.view.prompt.district
    if outlook.last_round or card in outlook.hand:
        return None
    return offers[0].move if outlook.card_worth(card) > 0.6 * len(outlook.plans) else None


def _about_to_build(outlook: Outlook) -> bool:
    gold = outlook.me.gold + (0 if outlook.gathered else 2)
    return bool(outlook.builds_left and outlook.within(gold))


def _offer_of(offers: list[Offer], cards: list[str]) -> Move | None:
    return next((o.move for card in cards for o in offers if o.move.district == card), None)
