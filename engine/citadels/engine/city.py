"""A city, with what the rules keep asking about it worked out once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from citadels.engine.cards import UNIQUE, District

if TYPE_CHECKING:
    from citadels.engine.editions import Edition


def plain(district: str) -> str:
    """The id of a district in a city, where a beautified one ends in "+"."""
    return district.removesuffix("+")


class City:
    """The districts of one seat, oldest first. It never changes: a build makes a new one."""

    __slots__ = ("cards", "districts", "edition", "effects", "names")

    def __init__(self, edition: Edition, districts: tuple[str, ...]) -> None:
        self.edition = edition
        self.districts = districts
        self.cards = [edition.districts[district.removesuffix("+")] for district in districts]
        self.names = {card.id for card in self.cards}
        self.effects = [card for card in dict.fromkeys(self.cards) if card.type == UNIQUE]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, City) and self.districts == other.districts

    def __repr__(self) -> str:
        return f"City{self.districts}"

    def card(self, district: str) -> District:
        return self.edition.districts[plain(district)]

    def cost(self, district: str) -> int:
        return self.card(district).cost + district.endswith("+")

    def costs(self) -> list[int]:
        return [self.cost(district) for district in self.districts]

    def size(self) -> int:
        """How far it is towards completion."""
        return sum([card.size for card in self.cards])

    def distinct(self) -> list[str]:
        """Its districts, naming alike ones once, since they make one offer."""
        return [*dict.fromkeys(self.districts)]

    def copies_of(self, card: District) -> list[str]:
        """How that card stands in it: plain, beautified, or both."""
        return [district for district in self.distinct() if plain(district) == card.id]
