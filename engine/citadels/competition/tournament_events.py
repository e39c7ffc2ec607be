"""The events of a tournament, as they are stored. Durations are in milliseconds."""

from typing import Literal

import msgspec

from citadels import engine

EndReason = Literal["finished", "too_few", "cancelled", "abandoned"]


class Stored(msgspec.Struct, frozen=True, omit_defaults=True):
    """What every stored struct has in common. A new field needs a default."""


class Created(Stored, frozen=True, tag="created"):
    organiser: str
    rounds: int
    setup: engine.Setup
    time_limit: int
    bot_pace: int | None = None
    round_break: int = 0
    private: bool = False
    rated: bool = False


class Joined(Stored, frozen=True, tag="joined"):
    """A player entered, or came back after withdrawing."""

    player: str


class Withdrew(Stored, frozen=True, tag="withdrew"):
    player: str
    removed: bool = False  # by the organiser, and for good


class Paired(Stored, frozen=True, tag="paired"):
    """A round began. Each table is its game's id, with its players from seat 1 on."""

    tables: tuple[tuple[str, tuple[str, ...]], ...]


class Result(Stored, frozen=True):
    """How an entrant came out of a table. One that was not played out gives no place."""

    points: int
    place: int = 0
    score: int = 0
    held: bool = False  # a bot had the seat at the end


class Scored(Stored, frozen=True, tag="scored"):
    """A table of the present round ended, with a result for each of its players."""

    game_id: str
    results: tuple[Result, ...]


class CarriedOut(Stored, frozen=True, tag="carried_out"):
    """The games have been made, left and aborted as all events up to that revision ask."""

    revision: int


class Ended(Stored, frozen=True, tag="ended"):
    reason: EndReason


Event = Created | Joined | Withdrew | Paired | Scored | CarriedOut | Ended

encode = msgspec.json.Encoder().encode
_decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
decode = _decoder.decode
