"""Unique districts that only score."""

from citadels.engine.model.hooks import DISTRICT_TYPES, UNIQUE, District, Tally
from citadels.engine.model.sentence import Sentence
from citadels.engine.model.state import Seat


class Basilica(District):
    """1 point for each district of odd cost."""

    id, cost = "basilica", 4

    def points(self, tally: Tally) -> int:
        return sum(cost % 2 for cost in tally.costs)


class Capitol(District):
    """3 points, once, for 3 districts of one type."""

    id, cost = "capitol", 5

    def points(self, tally: Tally) -> int:
        return 3 if any(tally.types.count(kind) >= 3 for kind in DISTRICT_TYPES) else 0


class DragonGate(District):
    """2 points."""

    id, cost = "dragon_gate", 6

    def points(self, tally: Tally) -> int:
        return 2


class University(DragonGate):
    id = "university"


class HauntedQuarter(District):
    """Scores as any one type."""

    id, cost = "haunted_quarter", 2

    def scoring_types(self, seat: Seat) -> tuple[str, ...]:
        return DISTRICT_TYPES


class ClassicHauntedQuarter(HauntedQuarter):
    """Stays unique if it was built in the last round."""

    def scoring_types(self, seat: Seat) -> tuple[str, ...]:
        return (UNIQUE,) if self.id in seat.built else DISTRICT_TYPES


class ImperialTreasury(District):
    """1 point for each gold."""

    id, cost = "imperial_treasury", 5

    def points(self, tally: Tally) -> int:
        return tally.gold


class IvoryTower(District):
    """5 points if it is the city's only unique district."""

    id, cost = "ivory_tower", 5

    def points(self, tally: Tally) -> int:
        return 5 if tally.types.count(UNIQUE) == 1 else 0


class MapRoom(District):
    """1 point for each card in hand."""

    id, cost = "map_room", 5

    def points(self, tally: Tally) -> int:
        return tally.hand_size


class SecretVault(District):
    """Cannot be built. 3 points if it is in hand."""

    id, cost = "secret_vault", 0
    points_in_hand = 3

    def obstacle(self, seat: Seat) -> Sentence | None:
        return Sentence("vault_not_built")


class Statue(District):
    """5 points with the crown."""

    id, cost = "statue", 3

    def points(self, tally: Tally) -> int:
        return 5 if tally.crowned else 0


class WishingWell(District):
    """1 point for each unique district, itself included."""

    id, cost = "wishing_well", 5

    def points(self, tally: Tally) -> int:
        return tally.types.count(UNIQUE)


CARDS = (
    Basilica(),
    Capitol(),
    DragonGate(),
    HauntedQuarter(),
    ImperialTreasury(),
    IvoryTower(),
    MapRoom(),
    SecretVault(),
    Statue(),
    WishingWell(),
)
