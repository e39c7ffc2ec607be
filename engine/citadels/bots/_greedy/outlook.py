"""What a seat makes of its view. Every worth is in points, and a gold is about one."""

from collections.abc import Callable, Iterable
from functools import cached_property
from random import Random

from citadels.bots._greedy.uniques import unique_worth
from citadels.engine import CHARACTERS, EDITIONS, Move, Offer, SeatView, View

STEP = 2.0
"""What one more district is worth beyond its points, as a step towards a complete city."""


class Outlook:
    """One seat's reading of the board, for one move."""

    def __init__(self, view: View, random: Random) -> None:
        assert view.prompt
        seat = view.prompt.seat
        self.view = view
        self.random = random
        self.districts = EDITIONS[view.edition].districts
        self.me = view.seats[seat - 1]
        self.rivals = view.seats[: seat - 1] + view.seats[seat:]
        self.secrets = next(secrets for secrets in view.secrets if secrets.seat == seat)
        self.hand = self.secrets.hand
        self.city = [built.id for built in self.me.city]
        self.types = [self.districts[district].type for district in self.city]
        self.character = view.turn.character if view.turn else ""
        self.gathered = bool(view.turn and view.turn.gathered)
        self.builds_left = view.turn.builds_left if view.turn else 0
        self.last_round = any(seat.complete for seat in view.seats)

    def best(
        self, offers: Iterable[Offer], worth: Callable[[Offer], float], whim: float = 0.3
    ) -> Move:
        """The offer worth most, give or take a whim that keeps rivals guessing."""
        chance = self.random.random
        return max(offers, key=lambda offer: worth(offer) + whim * chance()).move

    def best_if_any(self, offers: Iterable[Offer], worth: Callable[[Offer], float]) -> Move | None:
        """The same, among the offers that are worth anything."""
        chance = self.random.random
        good = [(gain + 0.3 * chance(), o.move) for o in offers if (gain := worth(o)) > 0]
        return max(good, key=lambda pair: pair[0])[1] if good else None

    def seat(self, number: int) -> SeatView:
        return self.view.seats[number - 1]

    def lacking(self, seat: SeatView) -> int:
        """How many districts that city is from complete."""
        monuments = [built.id for built in seat.city].count("monument")
        return max(0, self.view.city_size - len(seat.city) - monuments)

    def income(self, seat: SeatView, character: str) -> int:
        """What that character's income would be in that city."""
        wanted = CHARACTERS[character].income_type
        if not wanted:
            return 0
        districts = self.districts
        return sum([districts[b.id].type == wanted or b.id == "school_of_magic" for b in seat.city])

    def cost(self, card: str) -> int:
        """What this seat would pay to build the card."""
        district = self.districts[card]
        return district.cost - (district.type == "unique" and "factory" in self.city)

    def gain(self, card: str) -> float:
        """What the card would add to this seat's city."""
        district = self.districts[card]
        gain: float = district.cost
        if district.type not in self.types:
            gain += (0.3, 0.3, 0.5, 1.0, 3.0)[len(set(self.types))]
        if district.type == "unique":
            turns_left = 0 if self.last_round else self.lacking(self.me)
            gain += unique_worth(card, self.me, self.types, turns_left)
        return gain

    def can_build(self, card: str) -> bool:
        """Whether the card could enter this seat's city, given the gold."""
        if card == "secret_vault" or (card == "monument" and len(self.city) >= 5):
            return False
        return card not in self.city or "quarry" in self.city

    def card_worth(self, card: str) -> float:
        """What the card is worth in hand: less than built, and less still while out of reach."""
        if card == "secret_vault":
            return 3.0
        if not self.can_build(card):
            return 0.0
        shortfall = max(0, self.cost(card) - self.me.gold - 2)
        return max(0.5, (self.gain(card) + STEP - shortfall) / 3)

    @cached_property
    def plans(self) -> list[str]:
        """The cards in hand that it could build, best first."""
        buildable = filter(self.can_build, dict.fromkeys(self.hand))
        return sorted(buildable, key=self.gain, reverse=True)

    @cached_property
    def spare(self) -> list[str]:
        """The cards in hand that it will never need, worst first."""
        spare = [card for card in self.hand if card != "secret_vault"]
        for card in self.plans[: self.lacking(self.me) + 1]:
            spare.remove(card)
        return sorted(spare, key=self.card_worth)

    def within(self, gold: int) -> list[str]:
        """The plans that `gold` would pay for, each alone."""
        return [card for card in self.plans if self.cost(card) <= gold]

    @cached_property
    def danger(self) -> dict[int, float]:
        """How much each rival is worth hindering: 1 for the strongest, and less for the others."""
        strength = {
            rival.seat: 1 + rival.points + 1.5 * len(rival.city) + rival.gold / 2
            for rival in self.rivals
        }
        strongest = max(strength.values())
        return {seat: (own / strongest) ** 2 for seat, own in strength.items()}
