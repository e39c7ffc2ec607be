"""Moves, and the offers that make them legal. board.proto describes each field."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from citadels.engine.model.errors import IllegalMove
from citadels.engine.model.sentence import Sentence

_FORMS = {
    "": "take_gold draw end pass confiscate bribe reveal foresee study collect_tax smithy recover "
    "income",
    "CHARACTER": "pick set_aside kill bewitch rob",
    "CHARACTER CHARACTER...": "warrant threaten",
    "DISTRICT": "build keep take beautify laboratory museum",
    "DISTRICT...": "redraw",
    "DISTRICT sacrificing OTHER_DISTRICT": "build",
    "DISTRICT cards DISTRICT...": "build",
    "DISTRICT from SEAT cards DISTRICT...": "build",
    "SEAT": "swap_hands look alms crown swap_characters",
    "SEAT CHARACTER": "swap_characters",
    "SEAT DISTRICT": "give destroy seize armory",
    "SEAT DISTRICT for OTHER_DISTRICT": "exchange",
    "SEAT gold|card": "crown",
    "SEAT noble|religious|trade|military|unique": "spy",
    "gold|cards": "navigate",
    "cards COUNT": "income",
}

VERBS = {
    verb: [form for form in _FORMS if verb in _FORMS[form].split()]
    for verb in " ".join(_FORMS.values()).split()
}
"""What may follow each verb. A word in capitals is a field of `Move`, and "..." its `items`."""


class Move(Struct, frozen=True, gc=False, omit_defaults=True, repr_omit_defaults=True):
    """One move. `str` gives its line of notation."""

    verb: str = ""
    seat: int = 0
    character: str = ""
    district: str = ""
    other_district: str = ""
    option: str = ""
    count: int = 0
    items: tuple[str, ...] = ()

    def __str__(self) -> str:
        words: tuple[str | int, ...]
        if self.verb == "build":
            sacrifice = self.other_district and f"sacrificing {self.other_district}"
            words = (self.district, sacrifice, self.seat and f"from {self.seat}")
        else:
            given = self.other_district and f"for {self.other_district}"
            words = (self.seat, self.character, self.district, given)
        words = (self.verb, *words, self.option, self.count, *self.items)
        return " ".join([str(word) for word in words if word])


class Blank(Struct, frozen=True, gc=False):
    """The list that a player fills to complete an offer."""

    candidates: tuple[str, ...] = ()
    min: int = 0
    max: int = 0

    def __str__(self) -> str:
        amount = self.min if self.min == self.max else f"{self.min} to {self.max}"
        return f"{amount} of: {', '.join(self.candidates)}"

    def admits(self, chosen: tuple[str, ...]) -> bool:
        """Whether that filling is within bounds."""
        return self.min <= len(chosen) <= self.max and all(
            chosen.count(card) <= self.candidates.count(card) for card in chosen
        )


class Offer(Struct, frozen=True, gc=False, repr_omit_defaults=True):
    """A move that is legal now. `str` gives its notation, which ends in `*` if it has a blank."""

    move: Move
    price: int = 0
    blank: Blank | None = None
    ends_turn: bool = False

    def __str__(self) -> str:
        return f"{self.move} *" if self.blank else str(self.move)


PASS = Offer(Move("pass"))


@lru_cache(maxsize=4096)
def character_offers(verb: str, characters: tuple[str, ...]) -> tuple[Offer, ...]:
    return tuple([Offer(Move(verb, character=character)) for character in characters])


def fill(offer: Offer, chosen: Iterable[str] = ()) -> Move:
    """The offer's move with its blank filled. An offer with no blank takes nothing."""
    items = tuple(chosen)
    if offer.blank is None:
        if items:
            raise IllegalMove(Sentence("no_list_to_fill", offer=str(offer)))
        return offer.move
    if not offer.blank.admits(items):
        raise wrong_filling(offer, offer.blank)
    return replace(offer.move, items=items)


def wrong_filling(offer: Offer, blank: Blank) -> IllegalMove:
    """The refusal of a list that does not fit the offer's blank."""
    line, cards = str(offer), blank.candidates
    if blank.min == blank.max:
        return IllegalMove(Sentence("takes_exactly", offer=line, count=blank.min, cards=cards))
    return IllegalMove(
        Sentence("takes_between", offer=line, least=blank.min, most=blank.max, cards=cards)
    )


def offer_of(move: Move, offers: Iterable[Offer]) -> Offer | None:
    """The offer that a move answers, whether or not its list is filled rightly."""
    bare = replace(move, items=()) if move.items else move
    for offer in offers:
        if offer.move == bare:
            return offer
    return None


def fits(move: Move, offers: Collection[Offer]) -> bool:
    """Whether a move is one of those offers, with its list filled rightly."""
    for offer in offers:
        if offer.move is move:  # as it mostly is, and comparing the others is slow
            break
    else:
        if (found := offer_of(move, offers)) is None:
            return False
        offer = found
    return offer.blank.admits(move.items) if offer.blank else not move.items
