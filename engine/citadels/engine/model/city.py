"""A city, with what the rules keep asking about it worked out once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from citadels.engine.model.board import SeatView
from citadels.engine.model.hooks import MILITARY, NOBLE, RELIGIOUS, TRADE, UNIQUE, District

if TYPE_CHECKING:
    from citadels.engine.model.edition import Edition

_NO_INCOME = {NOBLE: 0, RELIGIOUS: 0, TRADE: 0, MILITARY: 0}


def plain(district: str) -> str:
    """The id of a district in a city, where a beautified one ends in "+"."""
    return district.removesuffix("+")


class City:
    """The districts of one seat, oldest first. They never change: a build makes a new city."""

    __slots__ = (
        "cards",
        "districts",
        "edition",
        "effects",
        "income",
        "last_view",
        "names",
        "size",
        "standing",
    )

    def __init__(
        self, edition: Edition, districts: tuple[str, ...], old: City | None = None
    ) -> None:
        """With `old`, it is that city and these districts more."""
        self.edition = edition
        self.districts: tuple[str, ...] = old.districts + districts if old else districts
        self.cards: list[District] = old.cards.copy() if old else []
        # Alike ones once, since they make one offer.
        self.standing: dict[str, District] = old.standing.copy() if old else {}
        self.names: set[str] = old.names.copy() if old else set()
        self.effects: list[District] = old.effects.copy() if old else []
        self.income: dict[str, int] = (old.income if old else _NO_INCOME).copy()
        self.size: int = old.size if old else 0  # towards completion
        self.last_view: tuple[object, SeatView] | None = None
        for district in districts:
            card = self.standing[district] = edition.districts[district.removesuffix("+")]
            if card.type != UNIQUE:
                self.income[card.type] += 1
            elif card.id not in self.names:
                self.effects.append(card)
            if card.counts_for_any_income:
                self.income = {kind: count + 1 for kind, count in self.income.items()}
            self.cards.append(card)
            self.names.add(card.id)
            self.size += card.size

    def __eq__(self, other: object) -> bool:
        return isinstance(other, City) and self.districts == other.districts

    def __repr__(self) -> str:
        return f"City{self.districts}"

    def __reduce__(self) -> tuple[object, ...]:
        return City, (self.edition, self.districts)

    def cost(self, district: str) -> int:
        card = self.standing[district]
        return card.cost + (district != card.id)

    def costs(self) -> list[int]:
        return [self.cost(district) for district in self.districts]

    def copies_of(self, card: District) -> list[str]:
        """How that card stands in it: plain, beautified, or both."""
        return [district for district, each in self.standing.items() if each is card]
