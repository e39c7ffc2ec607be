"""The two ways to begin a game. setup.proto describes each field; 0 or "" means its default."""

from msgspec import Struct


class _Origin(
    Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True, forbid_unknown_fields=True
):
    pass


class Setup(_Origin, frozen=True):
    """Which game to deal."""

    edition: str = ""
    seats: int = 0
    preset: str = ""
    cast: tuple[str, ...] = ()
    uniques: tuple[str, ...] = ()
    random: bool = False
    rank_nine: bool = False
    city_size: int = 0
    crown: int = 0


class SeatPosition(_Origin, frozen=True):
    """One seat of a position."""

    gold: int = 0
    hand: tuple[str, ...] = ()
    city: tuple[str, ...] = ()
    museum: tuple[str, ...] = ()
    characters: tuple[str, ...] = ()


class Position(_Origin, frozen=True):
    """The start of a round, with no city complete."""

    edition: str = ""
    cast: tuple[str, ...] = ()
    seats: tuple[SeatPosition, ...] = ()
    deck: tuple[str, ...] = ()
    crown: int = 0
    round: int = 0
    tax: int = 0
    city_size: int = 0
