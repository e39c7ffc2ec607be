"""Rank 8 and the Armory: taking and destroying rivals' districts."""

from citadels.bots._greedy.outlook import STEP, Outlook
from citadels.engine import Move, Offer


def destroy(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Destroys what is free, and pays only to stop a strong rival or with gold to spare."""
    idle = outlook.last_round and "imperial_treasury" not in outlook.city
    gold_worth = 0 if idle else 1.2
    return outlook.best_if_any(offers, lambda o: _harm(outlook, o.move) - gold_worth * o.price)


def armory(outlook: Outlook, offers: list[Offer]) -> Move | None:
    own_loss = outlook.gain("armory") + STEP
    return outlook.best_if_any(offers, lambda offer: _harm(outlook, offer.move) - own_loss)


def seize(outlook: Outlook, offers: list[Offer]) -> Move | None:
    def worth(offer: Offer) -> float:
        gain = outlook.gain(offer.move.district.rstrip("+")) + STEP
        return gain + _harm(outlook, offer.move) - 1.3 * offer.price

    return outlook.best_if_any(offers, worth)


def exchange(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Trades up, but keeps the last district of a type."""
    gains: dict[str, float] = {}

    def gain(district: str) -> float:
        if district not in gains:
            gains[district] = outlook.gain(district.rstrip("+")) + district.endswith("+")
        return gains[district]

    def worth(offer: Offer) -> float:
        move = offer.move
        given = outlook.districts[move.other_district.rstrip("+")].type
        taken = outlook.districts[move.district.rstrip("+")].type
        loses_a_type = given != taken and outlook.types.count(given) == 1
        profit = gain(move.district) - gain(move.other_district)
        return profit * (1 + outlook.danger[move.seat] / 3) - 1.5 * loses_a_type - 0.8 * offer.price

    return outlook.best_if_any(offers, worth)


def _harm(outlook: Outlook, move: Move) -> float:
    """What this seat gains when that one loses the district."""
    if move.seat == outlook.me.seat:
        return -100
    victim = outlook.seat(move.seat)
    loss = outlook.districts[move.district.rstrip("+")].cost + STEP
    about_to_win = outlook.lacking(victim) <= 1 and victim.points + 4 >= outlook.me.points
    share = 1 if about_to_win else 1 / len(outlook.rivals) ** 0.5
    return loss * share * outlook.danger[move.seat]
