"""An edition is a list of cards and a few settings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TypeVar

from citadels.engine.cards import Card, Character, District
from citadels.engine.characters import rank1, rank2, rank3, rank4, rank5, rank6, rank7, rank8, rank9
from citadels.engine.districts import actions, basic, builds, defences, gains, points
from citadels.engine.presets import PRESETS, Preset
from citadels.engine.scoring import district_costs_then_gold, highest_rank_revealed
from citadels.engine.state import Seat, State

C = TypeVar("C", bound=Card)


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
    tiebreak: Callable[[State, Seat], list[int]]

    def __repr__(self) -> str:
        return f"<Edition {self.id}>"


def _by_id(cards: Iterable[C]) -> Mapping[str, C]:
    return MappingProxyType({card.id: card for card in cards})


_RANKS = (rank1, rank2, rank3, rank4, rank5, rank6, rank7, rank8, rank9)
_UNIQUES = (*actions.CARDS, *builds.CARDS, *defences.CARDS, *gains.CARDS, *points.CARDS)

_2016 = Edition(
    id="2016",
    characters=_by_id(card for rank in _RANKS for card in rank.CARDS),
    districts=_by_id([*basic.CARDS, *sorted(_UNIQUES, key=lambda card: card.id)]),
    presets=PRESETS,
    tiebreak=highest_rank_revealed,
)

_CLASSIC = Edition(
    id="classic",
    characters=_by_id(
        [
            rank1.Assassin(),
            rank2.Thief(),
            rank3.Magician(),
            rank4.King(),
            rank5.Bishop(),
            rank6.ClassicMerchant(),
            rank7.Architect(),
            rank8.ClassicWarlord(),
        ]
    ),
    districts=_by_id(
        [
            *basic.CARDS,
            points.DragonGate(),
            defences.Graveyard(),
            defences.GreatWall(),
            points.ClassicHauntedQuarter(),
            defences.ClassicKeep(),
            actions.ClassicLaboratory(),
            gains.ClassicLibrary(),
            gains.ClassicObservatory(),
            gains.SchoolOfMagic(),
            actions.Smithy(),
            points.University(),
        ]
    ),
    max_seats=7,
    city_size=8,
    face_down_first=True,
    sets_aside_between_laps=False,
    gathers_first=True,
    reveals_any_killed=True,
    tiebreak=district_costs_then_gold,
)

EDITIONS: Mapping[str, Edition] = MappingProxyType({"2016": _2016, "classic": _CLASSIC})

CHARACTERS = _2016.characters

DISTRICTS = _by_id([*_CLASSIC.districts.values(), *_2016.districts.values()])
"""The districts of both editions. Where they differ, it holds the 2016 card."""
