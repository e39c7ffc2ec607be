"""The events of a tournament, as they are stored. Durations are in milliseconds."""

from typing import Literal

import msgspec

from citadels import engine

FORMAT = 2  # 2 only added fields: a start time, a final, and bots and causes in the results

EndReason = Literal["finished", "too_few", "cancelled", "abandoned"]


class TournamentStruct(msgspec.Struct, frozen=True, omit_defaults=True):
    """What every stored struct has in common. A new field needs a default."""


class TournamentCreated(TournamentStruct, frozen=True, tag="created"):
    organiser: str
    rounds: int
    setup: engine.Setup
    time_limit: int
    bot_pace: int | None = None
    round_break: int = 0
    private: bool = False
    rated: bool = False
    start_at: int | None = None  # when it starts by itself
    final: bool = False  # whether one table of the top players follows the rounds


class Joined(TournamentStruct, frozen=True, tag="joined"):
    """A player entered, or came back after withdrawing."""

    player: str


class Withdrew(TournamentStruct, frozen=True, tag="withdrew"):
    player: str
    removed: bool = False  # by the organiser, and for good


class Paired(TournamentStruct, frozen=True, tag="paired"):
    """A round began. Each table is its game's id, with its players from seat 1 on."""

    tables: tuple[tuple[str, tuple[str, ...]], ...]


class EntrantResult(TournamentStruct, frozen=True):
    """How a seat came out of a table. One that was not played out gives no place."""

    points: int
    place: int = 0
    score: int = 0
    held: bool = False  # its player forfeited
    cause: str = ""  # of a forfeit, as `citadels.tables.result` names it


class TableScored(TournamentStruct, frozen=True, tag="scored"):
    """A table of the present round ended, with each seat's result. Format 1 lacks the bots'."""

    game_id: str
    results: tuple[EntrantResult, ...]


class CarriedOut(TournamentStruct, frozen=True, tag="carried_out"):
    """The games have been made, left and aborted as all events up to that revision ask."""

    revision: int


class Ended(TournamentStruct, frozen=True, tag="ended"):
    reason: EndReason


Event = TournamentCreated | Joined | Withdrew | Paired | TableScored | CarriedOut | Ended

encode = msgspec.json.Encoder().encode
_decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
decode = _decoder.decode
