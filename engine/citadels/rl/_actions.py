"""The one action space, and how a move is spelt in it.

Listing every move would take some 100,000 actions, most of them the Diplomat's. So a move that
names much is spelt as a first action and then its cards, one at a time.
"""

from collections.abc import Iterator, Sequence

from citadels.engine import CHARACTERS, DISTRICT_TYPES, DISTRICTS, Move, Offer, fill

MOST_SEATS = 8
_MOST_INCOME = 16  # more districts of one type than a city can reach


def _names() -> Iterator[str]:
    districts = sorted(DISTRICTS)
    standing = [*districts, *(f"{district}+" for district in districts)]
    seats = [f"+{offset}" for offset in range(MOST_SEATS)]
    rivals = seats[1:]
    alone = "take_gold draw end pass confiscate bribe reveal foresee study collect_tax smithy"
    yield from (*alone.split(), "recover", "income", "redraw", "done")
    for verbs, objects in (
        ("pick set_aside kill bewitch rob warrant threaten", sorted(CHARACTERS)),
        ("build keep take beautify laboratory museum", districts),
        ("build", [f"{district} sacrificing" for district in districts]),
        ("build", ["thieves_den cards", *(f"{seat} cards" for seat in rivals)]),
        ("swap_hands look alms crown swap_characters give seize exchange", rivals),
        ("destroy armory", seats),
        ("crown", [f"{seat} {fee}" for seat in rivals for fee in ("gold", "card")]),
        ("spy", [f"{seat} {kind}" for seat in rivals for kind in DISTRICT_TYPES]),
        ("navigate", ["gold", "cards"]),
        ("income", [f"cards {count + 1}" for count in range(_MOST_INCOME)]),
        ("card", [*sorted(CHARACTERS), *standing]),
    ):
        yield from (f"{verb} {name}" for verb in verbs.split() for name in objects)


ACTIONS = tuple(_names())
"""The name of each action, by its number."""

_NUMBERS = {name: number for number, name in enumerate(ACTIONS)}
_DONE = _NUMBERS["done"]


class MoveBuilder:
    """Gathers one seat's actions until they make one of its offers."""

    def __init__(self, offers: Sequence[Offer], seat: int, seats: int) -> None:
        self._seat, self._seats = seat, seats
        self._offers = {self._spell(offer.move): offer for offer in offers}
        self.named: tuple[int, ...] = ()
        """The actions so far that name the offer."""
        self.items: tuple[str, ...] = ()
        """The cards so far of its blank."""

    def legal(self) -> list[int]:
        """The actions that can come next. Each leads on to a legal move."""
        offer, depth = self._offers.get(self.named), len(self.named)
        if offer is None or offer.blank is None:
            return [spelt[depth] for spelt in self._offers if spelt[:depth] == self.named]
        pile = offer.blank.candidates
        left = [_card(card) for card in pile if pile.count(card) > self.items.count(card)]
        return [*left, _DONE] if len(self.items) >= offer.blank.min else left

    def add(self, action: int) -> Move | None:
        """Takes a legal action, and returns the move if that completes it."""
        if self.named not in self._offers:
            self.named += (action,)
        elif action != _DONE:
            self.items += (ACTIONS[action].removeprefix("card "),)
        offer = self._offers.get(self.named)
        if offer and (not offer.blank or action == _DONE or len(self.items) == offer.blank.max):
            return fill(offer, self.items)
        return None

    def actions_of(self, move: Move) -> list[int]:
        """All the actions that make a legal move."""
        named = self._spell(move)
        blank = self._offers[named].blank
        done = [_DONE] if blank and len(move.items) < blank.max else []
        return [*named, *map(_card, move.items), *done]

    def _spell(self, move: Move) -> tuple[int, ...]:
        card, own = move.character or move.district, move.other_district
        if move.seat:
            words = [f"+{(move.seat - self._seat) % self._seats}", move.option]
            cards = [card, own]
        else:
            words = [card, own and "sacrificing", move.option, str(move.count or "")]
            cards = [own]
        first = _NUMBERS[" ".join([move.verb, *filter(None, words)])]
        return (first, *map(_card, filter(None, cards)))


def _card(card: str) -> int:
    return _NUMBERS[f"card {card}"]
