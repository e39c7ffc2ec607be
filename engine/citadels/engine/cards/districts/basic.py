"""The districts that have no effect."""

from citadels.engine.model.hooks import MILITARY, NOBLE, RELIGIOUS, TRADE, District


class Basic(District):
    def __init__(self, card_id: str, kind: str, *, cost: int, copies: int) -> None:
        self.id, self.type, self.cost, self.copies = card_id, kind, cost, copies


CARDS = (
    Basic("manor", NOBLE, cost=3, copies=5),
    Basic("castle", NOBLE, cost=4, copies=4),
    Basic("palace", NOBLE, cost=5, copies=3),
    Basic("temple", RELIGIOUS, cost=1, copies=3),
    Basic("church", RELIGIOUS, cost=2, copies=3),
    Basic("monastery", RELIGIOUS, cost=3, copies=3),
    Basic("cathedral", RELIGIOUS, cost=5, copies=2),
    Basic("tavern", TRADE, cost=1, copies=5),
    Basic("market", TRADE, cost=2, copies=4),
    Basic("trading_post", TRADE, cost=2, copies=3),
    Basic("docks", TRADE, cost=3, copies=3),
    Basic("harbor", TRADE, cost=4, copies=3),
    Basic("town_hall", TRADE, cost=5, copies=2),
    Basic("watchtower", MILITARY, cost=1, copies=3),
    Basic("prison", MILITARY, cost=2, copies=3),
    Basic("barracks", MILITARY, cost=3, copies=3),
    Basic("fortress", MILITARY, cost=5, copies=2),
)
