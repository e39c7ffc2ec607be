"""How the feed stores a game. An entry outlives the game's events, and holds no names.

These structs are a stored format, apart from the `Outline` that they are read into. To change one,
add a `format` and keep a reader for the older entries.
"""

from typing import Literal

import msgspec
from msgspec.structs import replace

from citadels import engine
from citadels.tables.events import Options, Stored
from citadels.tables.result import Absence, TableResult, placings
from citadels.tables.table import Outline

Characters = tuple[tuple[str, ...], ...]


class _Absence(Stored, frozen=True):
    cause: str
    revision: int
    at: int
    round: int


class _Sitter(Stored, frozen=True):
    player: str = ""
    bot: str = ""
    invited: str = ""
    absence: _Absence | None = None


class _Placing(Stored, frozen=True):
    score: int
    place: int
    forfeit: _Absence | None = None
    tie_break: str = ""


class _Outcome(Stored, frozen=True):
    seats: tuple[_Placing, ...]
    ending: str
    rounds: int


class _Game(msgspec.Struct, frozen=True, omit_defaults=True):
    state: str
    setup: engine.Setup
    options: Options
    seats: tuple[_Sitter, ...]
    host: str
    created_at: int
    seed_hash: str
    chosen_seed: bool = False
    from_position: bool = False
    forked_from: tuple[str, int] | None = None
    rematch_of: str = ""
    imported_at: int | None = None
    importer: str = ""
    ended_at: int | None = None
    end_reason: str | None = None
    seed: str = ""
    rated: bool = False
    laid_for: str | None = None
    tournament: str = ""
    result: _Outcome | None = None
    standings: tuple[tuple[int, int], ...] = ()  # format 1: each seat's score and place


class _Payload(msgspec.Struct, frozen=True, omit_defaults=True):
    outline: _Game
    characters: Characters = ()
    format: Literal[1, 2] = 1


_decode = msgspec.json.Decoder(_Payload).decode


def encode(outline: Outline, characters: Characters) -> bytes:
    game = msgspec.convert(outline, _Game, from_attributes=True)
    return msgspec.json.encode(_Payload(game, characters, 2))


def decode(payload: bytes) -> tuple[Outline, Characters]:
    stored = _decode(payload)
    outline = msgspec.convert(stored.outline, Outline, from_attributes=True)
    if stored.outline.standings:
        outline = _with_result(outline, stored.outline.standings)
    return outline, stored.characters


def _with_result(outline: Outline, standings: tuple[tuple[int, int], ...]) -> Outline:
    """Format 1 stays only where a game was pruned before the upgrade. It has no rounds, and does
    not say who left first, so the board's order stands in for that.
    """
    absences = [
        Absence("left", -place, outline.ended_at or 0, 0) if seat.held else None
        for seat, (_, place) in zip(outline.seats, standings, strict=True)
    ]
    scores, merits = [score for score, _ in standings], [(-place,) for _, place in standings]
    return replace(
        outline, result=TableResult(tuple(placings(scores, merits, absences)), "played_out", 0)
    )
