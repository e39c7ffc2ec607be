"""What a viewer is sent: types of their own, so that nothing gets out unless it is listed here.

They mirror board.proto, which describes each field.
"""

from msgspec import Struct

from citadels.engine.model.moves import Offer

SPECTATOR = 0
"""The viewer who knows only what is public. Seats are the viewers 1 to 8."""

OPEN = -1
"""The viewer who knows everything."""


class _Shown(Struct, frozen=True, gc=False, repr_omit_defaults=True):
    pass


class Prompt(_Shown, frozen=True):
    """The question that the game is waiting on."""

    seat: int = 0
    kind: str = ""
    offers: tuple[Offer, ...] = ()
    district: str = ""


class Built(_Shown, frozen=True):
    """A district in a city."""

    id: str = ""
    beautified: bool = False
    cost: int = 0
    cards_under: int = 0


class SeatView(_Shown, frozen=True):
    """What everyone knows of a seat."""

    seat: int = 0
    gold: int = 0
    hand_size: int = 0
    city: tuple[Built, ...] = ()
    complete: bool = False
    points: int = 0
    characters: tuple[str, ...] = ()
    shielded: bool = False
    city_count: int = 0


class CharacterView(_Shown, frozen=True):
    """What everyone knows of one character of the cast, this round."""

    id: str = ""
    rank: int = 0
    face_up: bool = False
    holder: int = 0
    killed: bool = False
    robbed: bool = False
    bewitched: bool = False
    warranted: bool = False
    threatened: bool = False
    turned_warrant: str = ""
    turned_threat: str = ""


class TurnView(_Shown, frozen=True):
    """The turn that is being played."""

    character: str = ""
    seat: int = 0
    gathered: bool = False
    builds_left: int = 0
    income_taken: bool = False


class Secrets(_Shown, frozen=True):
    """What one seat alone knows."""

    seat: int = 0
    hand: tuple[str, ...] = ()
    characters: tuple[str, ...] = ()
    museum: tuple[str, ...] = ()
    drawn: tuple[str, ...] = ()
    points: int = 0
    signed_warrant: str = ""
    real_threat: str = ""


class ScoreLine(_Shown, frozen=True):
    """One line of a score."""

    cause: str = ""
    points: int = 0


class Score(_Shown, frozen=True):
    """One seat's final score."""

    seat: int = 0
    total: int = 0
    lines: tuple[ScoreLine, ...] = ()


class Result(_Shown, frozen=True):
    """How a game that was played to its end came out."""

    winners: tuple[int, ...] = ()
    scores: tuple[Score, ...] = ()


class View(_Shown, frozen=True):
    """The whole board, as one viewer may know it."""

    edition: str = ""
    round: int = 0
    phase: str = ""
    crown: int = 0
    deck_size: int = 0
    tax: int = 0
    city_size: int = 0
    cast: tuple[CharacterView, ...] = ()
    uniques: tuple[str, ...] = ()
    seats: tuple[SeatView, ...] = ()
    turn: TurnView | None = None
    prompt: Prompt | None = None
    secrets: tuple[Secrets, ...] = ()
    result: Result | None = None
    deck: tuple[str, ...] = ()

    def secrets_of(self, seat: int) -> Secrets:
        """A seat's hand and characters. It raises `LookupError` if the viewer may not know them."""
        for secrets in self.secrets:
            if secrets.seat == seat:
                return secrets
        raise LookupError(f"This view does not hold the secrets of seat {seat}.")


class Place(_Shown, frozen=True):
    """Where gold or cards come from or go to."""

    zone: str = ""
    seat: int = 0


class Terms(_Shown, frozen=True):
    """What making an offer would cost the mover, and bring it."""

    gold_paid: int = 0
    paid_to: int = 0
    tax: int = 0
    gold_at_risk: int = 0
    gold_gained: int = 0
    cards_gained: int = 0
    cards_shown: int = 0
    cards_owed: int = 0
    may_gain: bool = False
    districts_gained: tuple[str, ...] = ()
    rival_loses: tuple[str, ...] = ()
    lost_to: Place | None = None
    districts_lost: tuple[str, ...] = ()
    museum_cards_lost: int = 0
    cards_lost: tuple[str, ...] = ()
    hand_lost: bool = False
    items_lost: bool = False
    gold_per_item: int = 0
    cards_per_item: int = 0


class SeenFact(_Shown, frozen=True):
    """One thing that happened, as one viewer may know it. It is the API's `Fact`."""

    kind: str = ""
    cause: str = ""
    seat: int = 0
    source: Place | None = None
    target: Place | None = None
    count: int = 0
    cards: tuple[str, ...] = ()
    detail: str = ""
