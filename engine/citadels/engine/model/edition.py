"""What an edition is: a list of cards and a few settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from citadels.engine.model.hooks import Character, District
from citadels.engine.model.state import Seat, State


class Preset(Struct, frozen=True):
    """A cast of nine, by rank, and the 14 unique districts in the deck."""

    id: str
    cast: tuple[str, ...]
    uniques: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Edition:
    """The cards of one edition, by id, and where its rules differ from the other's."""

    id: str
    characters: Mapping[str, Character]
    districts: Mapping[str, District]
    presets: Mapping[str, Preset] = field(default_factory=dict)
    """With none, the cast and the deck are all of its cards."""
    min_seats: int = 2
    max_seats: int = 8
    city_size: int = 7
    face_down_first: bool = False
    sets_aside_between_laps: bool = True
    gathers_first: bool = False
    reveals_any_killed: bool = False
    tie_breaks: Mapping[str, Callable[[State, Seat], int]]
    """What parts seats with the same score, by name, in the order in which it is tried."""

    def __repr__(self) -> str:
        return f"<Edition {self.id}>"
