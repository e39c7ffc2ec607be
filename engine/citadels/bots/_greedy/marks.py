"""Naming characters whose holders are unknown, and answering those who do."""

from collections.abc import Callable

from citadels.bots._greedy.draft import appeal
from citadels.bots._greedy.outlook import Outlook
from citadels.engine import Move, Offer, SeatView, fill

BUILDERS = ("architect", "alchemist", "scholar", "seer", "wizard")
HAND_FILLERS = ("magician", "architect", "scholar", "navigator")


def kill(outlook: Outlook, offers: list[Offer]) -> Move:
    return _mark(outlook, offers, lambda rival: outlook.danger[rival.seat])


def rob(outlook: Outlook, offers: list[Offer]) -> Move:
    return _mark(outlook, offers, lambda rival: rival.gold + 0.1)


def bewitch(outlook: Outlook, offers: list[Offer]) -> Move:
    """Names a character that somebody probably holds, and that she would like to play."""

    def worth(offer: Offer) -> float:
        character = offer.move.character
        held = _suspicion(outlook, character, lambda rival: 1)
        return held * max(1, 4 + appeal(outlook, character)) / 6

    return outlook.best(offers, worth, whim=1)


def warrant(outlook: Outlook, offers: list[Offer]) -> Move:
    builders = [offer for offer in offers if offer.move.character != "navigator"] or offers
    return _with_decoys(outlook, offers, rob(outlook, builders))


def threaten(outlook: Outlook, offers: list[Offer]) -> Move:
    return _with_decoys(outlook, offers, rob(outlook, offers))


def bribe(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Pays if that is free or the threat must be real; otherwise it is an even bet."""
    turned = [character.turned_threat for character in outlook.view.cast]
    if "real" in turned:
        return None
    pays = "decoy" in turned or outlook.me.gold < 2 or outlook.random.random() < 0.6
    return offers[0].move if pays else None


def reveal(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Turning the decoy would gain nothing, and warn the other victim."""
    return offers[0].move if outlook.secrets.real_threat == outlook.character else None


def _mark(outlook: Outlook, offers: list[Offer], prize: Callable[[SeatView], float]) -> Move:
    return outlook.best(offers, lambda o: _suspicion(outlook, o.move.character, prize), whim=1.5)


def _with_decoys(outlook: Outlook, offers: list[Offer], real: Move) -> Move:
    offer = next(offer for offer in offers if offer.move == real)
    assert offer.blank
    decoys = sorted(
        offer.blank.candidates,
        key=lambda character: may_be_a_rival(outlook, character) + outlook.random.random(),
    )
    return fill(offer, decoys[-offer.blank.min :])


def may_be_a_rival(outlook: Outlook, character: str) -> bool:
    if character in outlook.secrets.characters:
        return False
    return not any(c.id == character and (c.face_up or c.holder) for c in outlook.view.cast)


def _suspicion(outlook: Outlook, character: str, prize: Callable[[SeatView], float]) -> float:
    """How much the rivals would have wanted that character, weighted by the prize of each."""
    if not may_be_a_rival(outlook, character):
        return -100
    wanted = prizes = 0.0
    for rival in outlook.rivals:
        weight = prize(rival)
        wanted += want(outlook, rival, character) * weight
        prizes += weight
    return wanted / prizes


def want(outlook: Outlook, rival: SeatView, character: str) -> float:
    """How much a rival would like that character: 1 if it has no reason to, and otherwise more."""
    return (
        1.0
        + outlook.income(rival, character)
        + 0.5 * (character == "merchant")
        + (character in BUILDERS and rival.gold >= 4)
        + (character in HAND_FILLERS and rival.hand_size <= 1)
    )
