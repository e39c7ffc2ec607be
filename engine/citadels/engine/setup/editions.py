"""The two editions, and every card by id."""

import copyreg
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TypeVar

from citadels.engine.cards.characters import (
    rank1,
    rank2,
    rank3,
    rank4,
    rank5,
    rank6,
    rank7,
    rank8,
    rank9,
)
from citadels.engine.cards.districts import actions, basic, builds, defences, gains, points
from citadels.engine.model.edition import Edition
from citadels.engine.model.hooks import Card
from citadels.engine.rules.scoring import district_costs, gold, highest_rank_revealed
from citadels.engine.setup.presets import PRESETS

C = TypeVar("C", bound=Card)


def _by_id(cards: Iterable[C]) -> Mapping[str, C]:
    return MappingProxyType({card.id: card for card in cards})


_RANKS = (rank1, rank2, rank3, rank4, rank5, rank6, rank7, rank8, rank9)
_UNIQUES = (*actions.CARDS, *builds.CARDS, *defences.CARDS, *gains.CARDS, *points.CARDS)

_2016 = Edition(
    id="2016",
    characters=_by_id(card for rank in _RANKS for card in rank.CARDS),
    districts=_by_id([*basic.CARDS, *sorted(_UNIQUES, key=lambda card: card.id)]),
    presets=PRESETS,
    tie_breaks={"highest_rank": highest_rank_revealed},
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
    tie_breaks={"district_costs": district_costs, "gold": gold},
)

EDITIONS: Mapping[str, Edition] = MappingProxyType({"2016": _2016, "classic": _CLASSIC})

CHARACTERS = _2016.characters

DISTRICTS = _by_id([*_CLASSIC.districts.values(), *_2016.districts.values()])
"""The districts of both editions. Where they differ, it holds the 2016 card."""


def _edition(edition_id: str) -> Edition:
    return EDITIONS[edition_id]


copyreg.pickle(Edition, lambda edition: (_edition, (edition.id,)))
