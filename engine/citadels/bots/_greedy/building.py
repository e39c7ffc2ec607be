"""What to build, and how to pay."""

from citadels.bots._greedy.outlook import STEP, Outlook
from citadels.engine import Move, Offer, fill

GOLD = 0.5
"""What a gold is worth unspent: it may still buy a point, but later."""


def build(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Builds what adds most, counting what it could still build afterwards."""
    best, most = None, 0.0
    for offer in offers:
        paid_cards = _paid_cards(outlook, offer)
        worth = _worth(outlook, offer, paid_cards) + 0.2 * outlook.random.random()
        if worth > most:
            best, most = fill(offer, paid_cards), worth
    return best


def beautify(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Turns gold that it does not need into points, on the districts easiest to destroy."""
    needed = outlook.cost(outlook.plans[0]) - 2 if outlook.plans else 2
    if not outlook.last_round and outlook.me.gold <= needed:
        return None
    odd_counts = "basilica" in outlook.city

    def worth(offer: Offer) -> float:
        cost = outlook.districts[offer.move.district].cost
        return -cost - 10 * (odd_counts and cost % 2)

    return outlook.best(offers, worth)


def _paid_cards(outlook: Outlook, offer: Offer) -> list[str]:
    """The least useful cards that would fill the offer's blank."""
    if not offer.blank:
        return []
    others = list(offer.blank.candidates)
    spare = []
    for card in outlook.spare:
        if card in others:
            others.remove(card)
            spare.append(card)
    count = min(max(len(spare), offer.blank.min), offer.blank.max)
    return (spare + sorted(others, key=outlook.card_worth))[:count]


def _worth(outlook: Outlook, offer: Offer, paid_cards: list[str]) -> float:
    move = offer.move
    if move.other_district:
        lost = outlook.gain(move.other_district.rstrip("+"))
        return outlook.gain(move.district) - lost - 1
    spent = min(outlook.me.gold, offer.price - (0 if move.seat else len(paid_cards)))
    gold_worth = 0 if outlook.last_round or outlook.character == "alchemist" else GOLD
    worth = outlook.gain(move.district) + STEP - gold_worth * spent
    worth -= sum(outlook.card_worth(card) for card in paid_cards if card not in outlook.spare) / 2
    if move.seat:
        worth += 0.3 * outlook.danger[move.seat]
    return worth + _afterwards(outlook, move.district, outlook.me.gold - spent, gold_worth)


def _afterwards(outlook: Outlook, card: str, gold: int, gold_worth: float) -> float:
    """What the rest of this turn's builds would add, cheapest first."""
    assert outlook.view.prompt
    outside_the_limit = (
        card == "stables"
        or outlook.view.prompt.kind == "take"
        or (outlook.character == "trader" and outlook.districts[card].type == "trade")
    )
    builds = outlook.builds_left - (not outside_the_limit)
    worth, built = 0.0, 1
    if builds > 0:
        others = sorted((plan for plan in outlook.plans if plan != card), key=outlook.cost)
        for plan in others[:builds]:
            gold -= outlook.cost(plan)
            if gold >= 0:
                worth += outlook.gain(plan) + STEP - gold_worth * outlook.cost(plan)
                built += 1
    return worth + 4 * (0 < outlook.lacking(outlook.me) <= built)
