"""Which character to take."""

from statistics import fmean

from citadels.bots._greedy.outlook import STEP, Outlook
from citadels.engine import Move, Offer

CARD_INCOME = ("patrician", "cardinal")


def pick(outlook: Outlook, offers: list[Offer]) -> Move:
    return outlook.best(offers, lambda offer: appeal(outlook, offer.move.character), whim=1.5)


def set_aside(outlook: Outlook, offers: list[Offer]) -> Move:
    """Denies the rival its best income."""
    rival = outlook.rivals[0]
    return outlook.best(offers, lambda o: outlook.income(rival, o.move.character), whim=1.5)


def swap_characters(outlook: Outlook, offers: list[Offer]) -> Move | None:
    """Trades a character that is worse than an unknown one, to upset a strong rival's plan."""
    mine = {character: appeal(outlook, character) for character in outlook.secrets.characters}
    unknown = [c.id for c in outlook.view.cast if not c.face_up and c.id not in mine]
    if not (mine and unknown):
        return None
    usual = fmean(appeal(outlook, character) for character in unknown)

    def worth(offer: Offer) -> float:
        given = mine.get(offer.move.character, max(mine.values()))
        return usual - given + outlook.danger[offer.move.seat] / 2

    return outlook.best_if_any(offers, worth)


def appeal(outlook: Outlook, character: str) -> float:
    """What a turn as that character would bring this seat, beyond gathering and one build."""
    income = outlook.income(outlook.me, character)
    rate = _card_need(outlook) if character in CARD_INCOME else 1.0
    return income * rate + _ability(outlook, character, outlook.me.gold + 2 + income)


def _ability(outlook: Outlook, character: str, gold: int) -> float:
    me, rivals, view = outlook.me, outlook.rivals, outlook.view
    card = _card_need(outlook)
    match character:
        case "assassin" | "magistrate":
            # Nobody can stop rank 1, which matters most to a seat that is about to finish.
            closing = any(outlook.lacking(seat) <= 1 for seat in view.seats)
            return 1.0 + 1.5 * closing + 0.15 * me.gold
        case "witch":
            return 0.3
        case "thief" | "blackmailer":
            return 0.5 * sum(rival.gold for rival in rivals) / len(rivals) + 0.2 * me.gold + 0.3
        case "spy":
            return 0.25 * _fullest_hand(outlook) * (1 + card)
        case "magician":
            return card * max(0.6 * len(outlook.spare), _fullest_hand(outlook) - len(outlook.plans))
        case "wizard":
            return (1 + card + STEP * (gold >= 6)) if _fullest_hand(outlook) else 0
        case "seer":
            return 1 + card / 2 + _further_builds(outlook, gold, 2)
        case "king" | "patrician":
            return 0.7 + 3 * ("statue" in outlook.city and outlook.lacking(me) <= 2)
        case "emperor":
            return 1.0
        case "bishop":
            return 0.1 * len(me.city)
        case "abbot":
            return 0.3 + any(rival.gold > me.gold for rival in rivals)
        case "cardinal":
            return 0.8 * min(len(outlook.spare), max(rival.gold for rival in rivals))
        case "merchant":
            return 1.0
        case "alchemist":
            return 0.9 * max(map(outlook.cost, outlook.within(gold)), default=0)
        case "trader":
            trade = [c for c in outlook.within(gold - 2) if outlook.districts[c].type == "trade"]
            return STEP * bool(trade and len(outlook.plans) > 1)
        case "architect":
            return 2 * card + _further_builds(outlook, gold, 3)
        case "navigator":
            if any(outlook.lacking(seat) <= 1 for seat in view.seats):
                return -2.0
            return 4 - 1.5 * STEP * bool(outlook.within(gold))
        case "scholar":
            return 1 + card + _further_builds(outlook, gold, 2)
        case "warlord" | "diplomat":
            return 0.5 + any(outlook.lacking(rival) <= 2 for rival in rivals)
        case "marshal":
            return 2.0 if gold >= 4 and any(rival.city for rival in rivals) else 0.5
        case "queen":
            return 6 / len(view.seats)
        case "artist":
            return 0.5 * (gold >= 6)
        case "tax_collector":
            return view.tax + 0.5 * len(rivals)
    return 0


def _card_need(outlook: Outlook) -> float:
    """What one more card, unseen, is worth."""
    return (1.6, 1.2, 0.8, 0.5)[min(3, len(outlook.plans))] if outlook.view.deck_size else 0.5


def _fullest_hand(outlook: Outlook) -> int:
    return max(rival.hand_size for rival in outlook.rivals)


def _further_builds(outlook: Outlook, gold: int, limit: int) -> float:
    builds = 0
    for cost in sorted(map(outlook.cost, outlook.plans))[:limit]:
        gold -= cost
        builds += gold >= 0
    finishes = 1 < outlook.lacking(outlook.me) <= builds
    return STEP / 2 * max(0, builds - 1) + 3 * finishes
