"""Gold or cards: gathering, income, and the abilities that bring either."""

from citadels.bots._greedy.draft import CARD_INCOME
from citadels.bots._greedy.outlook import Outlook
from citadels.engine import CHARACTERS, Move, Offer


def draw(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Draws when it has nothing to build, or far more gold than its cards could use."""
    gold = outlook.me.gold
    if outlook.character == "wizard" and any(rival.hand_size for rival in outlook.rivals):
        wanted = gold >= 8
    elif outlook.last_round and not outlook.within(gold + 2):
        wanted = gold > 0 and "imperial_treasury" not in outlook.city
    else:
        wanted = not outlook.plans or gold >= sum(map(outlook.cost, outlook.plans)) + 2
    return offers[0].move if wanted else None


def income_unless_it_will_grow(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Waits for a district of the income's type that it can build without that income."""
    gold = outlook.me.gold + (0 if outlook.gathered else 2)
    due = 0 if outlook.character in CARD_INCOME else outlook.income(outlook.me, outlook.character)
    if outlook.builds_left and (choices := outlook.within(gold + due)):
        grows = outlook.districts[choices[0]].type == CHARACTERS[outlook.character].income_type
        if grows and outlook.cost(choices[0]) <= gold:
            return None
    return income(outlook, offers)


def income(outlook: Outlook, offers: list[Offer]) -> Move:
    """The Abbot takes a card or two of it when his hand runs low."""
    cards = 0 if outlook.plans or not outlook.view.deck_size else 1 + (outlook.me.gold >= 4)
    return outlook.best(offers, lambda offer: -abs(offer.move.count - cards))


def navigate(outlook: Outlook, offers: list[Offer]) -> Move:
    rich = outlook.me.gold >= sum(map(outlook.cost, outlook.plans))
    wanted = "cards" if rich else "gold"
    return outlook.best(offers, lambda offer: offer.move.option == wanted)


def alms(outlook: Outlook, offers: list[Offer]) -> Move:
    return outlook.best(offers, lambda offer: outlook.danger[offer.move.seat])


def crown(outlook: Outlook, offers: list[Offer]) -> Move:
    """Takes the fee that it needs, and crowns a weak seat after which it will soon pick."""
    fees = {"gold": 2.0, "card": 1.5 if outlook.plans else 2.5, "": 0.0}

    def worth(offer: Offer) -> float:
        seat = offer.move.seat
        wait = (outlook.me.seat - seat) % len(outlook.view.seats)
        statue = any(built.id == "statue" for built in outlook.seat(seat).city)
        return fees[offer.move.option] - 0.3 * wait - outlook.danger[seat] * (0.5 + 2 * statue)

    return outlook.best(offers, worth)
