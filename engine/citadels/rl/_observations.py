"""A seat's view as a vector of counts. It is made from nothing but what that seat was shown."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from citadels.engine import CHARACTERS, DISTRICTS, SeatView, View
from citadels.rl._actions import ACTIONS, MOST_SEATS, MoveBuilder

Vector = NDArray[np.float32]

HIGHEST = 100_000
"""Above any count in any game."""

_RANKS = 9
_DISTRICTS = {district: index for index, district in enumerate(sorted(DISTRICTS))}
_CHARACTERS = {character: index for index, character in enumerate(sorted(CHARACTERS))}
_CARDS = {card: index for index, card in enumerate([*_CHARACTERS, *_DISTRICTS])}
PROMPTS = (
    *("pick", "set_aside", "theater", "gather", "turn", "keep", "bewitch"),
    *("warrant", "threat", "reveal", "take", "give", "crown", "graveyard"),
)
_SIZES = {
    "table": 9,
    "prompt": len(PROMPTS),
    "cast": len(_CHARACTERS),
    "ranks": _RANKS * 11,
    "uniques": len(_DISTRICTS),
    "at_stake": len(_DISTRICTS),
    "seats": MOST_SEATS * 11,
    "revealed": MOST_SEATS * _RANKS,
    "cities": MOST_SEATS * len(_DISTRICTS),
    "beautified": MOST_SEATS * len(_DISTRICTS),
    "hand": len(_DISTRICTS),
    "drawn": len(_DISTRICTS),
    "museum": len(_DISTRICTS),
    "own_ranks": _RANKS * 5,
    "begun": len(ACTIONS),
    "items": len(_CARDS),
}
SIZE = sum(_SIZES.values())

OBSERVATION: Mapping[str, slice] = MappingProxyType(
    {
        name: slice(end - size, end)
        for (name, size), end in zip(_SIZES.items(), accumulate(_SIZES.values()), strict=True)
    }
)
"""Where each part of an observation lies."""

_AT = {name: part.start for name, part in OBSERVATION.items()}


def observe(view: View, seat: int, drafts: list[list[str]], builder: MoveBuilder | None) -> Vector:
    """`drafts` is what this round's picks offered the seat, and `builder` its unfinished move."""
    vector = np.zeros(SIZE, np.float32)
    _add_board(vector, view)
    for offset, each in enumerate(view.seats[seat - 1 :] + view.seats[: seat - 1]):
        _add_seat(vector, view, each, offset)
    own = view.secrets_of(seat)
    for part, cards in (("hand", own.hand), ("drawn", own.drawn), ("museum", own.museum)):
        _count(vector, _AT[part], cards, _DISTRICTS)
    first, second, *_ = *drafts, (), ()
    groups = (own.characters, [own.signed_warrant], [own.real_threat], first, second)
    for column, characters in enumerate(groups):
        for character in filter(None, characters):
            vector[_AT["own_ranks"] + _rank(character) * len(groups) + column] = 1
    if builder:
        for action in builder.named:
            vector[_AT["begun"] + action] += 1
        _count(vector, _AT["items"], builder.items, _CARDS)
    return vector


def _add_board(vector: Vector, view: View) -> None:
    turn, prompt = view.turn, view.prompt
    vector[OBSERVATION["table"]] = (
        *(view.edition == "classic", len(view.seats), view.city_size),
        *(view.round, view.deck_size, view.tax),
        *((turn.gathered, turn.builds_left, turn.income_taken) if turn else (0, 0, 0)),
    )
    if prompt:
        vector[_AT["prompt"] + PROMPTS.index(prompt.kind)] = 1
        _count(vector, _AT["at_stake"], filter(None, [prompt.district.rstrip("+")]), _DISTRICTS)
    _count(vector, _AT["uniques"], view.uniques, _DISTRICTS)
    _count(vector, _AT["cast"], [each.id for each in view.cast], _CHARACTERS)
    rows: list[bool] = []
    for each in view.cast:
        turned = (each.turned_warrant, each.turned_threat)
        rows += (
            *(True, each.face_up, bool(each.holder), bool(turn and turn.character == each.id)),
            *(each.killed, each.robbed, each.bewitched, each.warranted, each.threatened),
            *("real" in turned, "decoy" in turned),
        )
    vector[_AT["ranks"] : _AT["ranks"] + len(rows)] = rows


def _add_seat(vector: Vector, view: View, seat: SeatView, offset: int) -> None:
    row = (
        *(1, seat.gold, seat.hand_size, seat.city_count, seat.points),
        sum([built.cards_under for built in seat.city]),
        *(seat.complete, seat.shielded, seat.seat == view.crown),
        bool(view.turn and view.turn.seat == seat.seat),
        bool(view.prompt and view.prompt.seat == seat.seat),
    )
    start = _AT["seats"] + offset * len(row)
    vector[start : start + len(row)] = row
    for character in seat.characters:
        vector[_AT["revealed"] + offset * _RANKS + _rank(character)] = 1
    for built in seat.city:
        index = offset * len(_DISTRICTS) + _DISTRICTS[built.id]
        vector[_AT["cities"] + index] += 1
        if built.beautified:
            vector[_AT["beautified"] + index] += 1


def _count(vector: Vector, start: int, cards: Iterable[str], order: Mapping[str, int]) -> None:
    for card in cards:
        vector[start + order[card]] += 1


def _rank(character: str) -> int:
    return CHARACTERS[character].rank - 1
