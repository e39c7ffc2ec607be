"""The events of a game, as they are stored and exported. docs/records.md describes them.

Times and durations are in milliseconds.
"""

from typing import Annotated, Literal

import msgspec

from citadels import engine

FORMAT = 3
"""The format of new events and records. So far each one has only added kinds and fields."""

Id = Annotated[str, msgspec.Meta(pattern=r"\A[a-z0-9_]{0,64}\Z")]
Hex = Annotated[str, msgspec.Meta(pattern=r"\A([0-9a-f]{2}){0,64}\Z")]
Number = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
Millis = Annotated[int, msgspec.Meta(ge=0, lt=2**45)]

Mover = Literal["player", "bot", "clock"]
Origin = Literal["hosted", "matched", "tournament", "exhibition"]
Role = Literal["host", "player", "organiser", "moderator", "operator"]
StopReason = Literal["abandoned", "cancelled", "aborted"]


class Stored(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What every stored struct has in common."""


class Author(Stored, frozen=True):
    """Who stopped a game, or took another player out of it."""

    role: Role
    player: Id = ""  # the operator has none


class Options(Stored, frozen=True):
    """How a table is run."""

    private: bool = False
    start_when_full: bool = False
    time_limit: Millis | None = None
    bot_pace: Millis | None = None


class Chapter(Stored, frozen=True):
    """The part of an earlier game that leads to a fork, with the key of that game's chance."""

    key: Hex
    plays: tuple[engine.Event, ...]


class Fork(Stored, frozen=True):
    """Where a game branches off, and all play up to there, so that it needs no other game."""

    game_id: Id
    revision: Number
    chapters: Annotated[tuple[Chapter, ...], msgspec.Meta(min_length=1)]


class Created(Stored, frozen=True, tag="created"):
    """A game's first event. It has a set-up or a position; a fork has its first ancestor's."""

    seed: Hex
    seed_hash: Hex
    setup: engine.Setup | None = None
    position: engine.Position | None = None
    fork: Fork | None = None
    chosen_seed: bool = False
    options: Options = Options()
    host: Id = ""
    address: Id = ""  # a keyed hash that formats 1 and 2 stored. Nothing reads it
    rematch_of: Id = ""
    imported_at: Millis | None = None
    importer: Id = ""
    simulated: bool = False  # played in the engine alone, so its key mixes in no seat's entropy
    rated: bool = False
    origin: Literal["matched", "tournament"] | None = None  # otherwise `host` tells
    tournament: Id = ""


class Seated(Stored, frozen=True, tag="seated"):
    """A player or a bot took a seat, or a seated player gave other entropy."""

    seat: Number
    player: Id = ""
    bot: Id = ""
    entropy: Hex = ""


class Unseated(Stored, frozen=True, tag="unseated"):
    """A seat was freed before the start. Seat 0 means that a host with no seat has left."""

    seat: Number
    host: Id  # from now on
    player: Id = ""
    bot: Id = ""
    by: Author | None = None


class Invited(Stored, frozen=True, tag="invited"):
    """A free seat was reserved for a player."""

    seat: Number
    player: Id


class Uninvited(Stored, frozen=True, tag="uninvited"):
    """A reserved seat was freed: by the host, or by its player who declined."""

    seat: Number
    player: Id
    declined: bool = False


class Barred(Stored, frozen=True, tag="barred"):
    """The host shut a player out. From here on, a private game has another invite code."""

    player: Id


class CrownSet(Stored, frozen=True, tag="crown_set"):
    """The host named the seat that starts with the crown, or with seat 0 took that back."""

    seat: Number


class Started(Stored, frozen=True, tag="started"):
    play: engine.Event
    crown: Number = 0


class Moved(Stored, frozen=True, tag="moved"):
    play: engine.Event
    mover: Mover = "player"
    bot: Id = ""  # the bot that chose the move. Formats 1 and 2 do not say
    hurried: bool = False  # the bot was short of time, and searched less than it can


class TakenBack(Stored, frozen=True, tag="taken_back"):
    """The player who made the move of that revision undid it."""

    revision: Number


class Left(Stored, frozen=True, tag="left"):
    """A bot took over a player's seat."""

    seat: Number
    bot: Id
    timed_out: bool = False
    replaced: bool = False  # the host did it, because the player was idle
    by: Author | None = None


class Resigned(Stored, frozen=True, tag="resigned"):
    """A player gave up a seat for good, or was put out of it. The bot plays it on."""

    seat: Number
    bot: Id
    by: Author | None = None


class Decided(Stored, frozen=True, tag="decided"):
    """The game ended before it was played out, with the scores as they stood under these rules."""

    rules: Number
    scores: tuple[engine.Score, ...]
    claimed_by: Number = 0  # the seat that claimed the win. With none, resignations ended the game


class Returned(Stored, frozen=True, tag="returned"):
    seat: Number


class Extended(Stored, frozen=True, tag="extended"):
    """The deadline was extended, to make up for an outage."""

    deadline: Millis


class Stopped(Stored, frozen=True, tag="stopped"):
    reason: StopReason
    by: Author | None = None


Arranged = Seated | Unseated | Invited | Uninvited | Barred | CrownSet  # only before the start
Forfeiting = Left | Returned | Resigned
Playing = Started | Moved | TakenBack
Event = Created | Arranged | Playing | Forfeiting | Extended | Decided | Stopped

encode = msgspec.json.Encoder().encode
_decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


def decode(version: int, payload: bytes) -> Event:
    """Reads an event that was stored in that version of the format."""
    if not 1 <= version <= FORMAT:
        raise ValueError(f"the event is in format {version}, and this version reads up to {FORMAT}")
    return _decoder.decode(payload)
