"""What each unique district is worth beyond its cost."""

from citadels.engine import SeatView

POINTS = {
    "armory": 0.5,
    "dragon_gate": 2.0,
    "framework": 0.5,
    "haunted_quarter": 1.0,
    "imperial_treasury": 2.0,
    "map_room": 1.5,
    "monument": 2.5,
    "necropolis": 0.0,
    "stables": 0.5,
    "statue": 2.0,
    "thieves_den": 0.0,
    "university": 2.0,
}
"""Districts that are worth the same whenever they are built."""

POINTS_A_TURN = {
    "factory": 0.3,
    "gold_mine": 0.7,
    "graveyard": 0.1,
    "great_wall": 0.2,
    "keep": 0.1,
    "laboratory": 0.5,
    "library": 0.5,
    "museum": 0.6,
    "observatory": 0.2,
    "park": 0.5,
    "poor_house": 0.4,
    "quarry": 0.2,
    "school_of_magic": 0.6,
    "smithy": 0.3,
    "theater": 0.1,
}
"""Districts that pay for as long as the game goes on."""


def unique_worth(card: str, seat: SeatView, types: list[str], turns_left: int) -> float:
    """What the district's effect would be worth to a seat whose city has those types."""
    city = [built.id for built in seat.city]
    others = types.count("unique") - (card in city)
    worth: float
    match card:
        case "basilica":
            worth = 1 + sum(built.cost % 2 for built in seat.city)
        case "capitol":
            worth = min(3, max(map(types.count, types), default=0))
        case "ivory_tower":
            return 0 if others else 4
        case "wishing_well":
            worth = 1.5 + others
        case _ if card in POINTS_A_TURN:
            worth = POINTS_A_TURN[card] * turns_left
        case _:
            worth = POINTS.get(card, 0)
    spoils_the_tower = others == 1 and "ivory_tower" in city and card not in city
    return worth - 5 * spoils_the_tower
