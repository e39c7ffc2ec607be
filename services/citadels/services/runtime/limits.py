"""How much a caller may ask of a node. docs/operations.md describes each limit.

Each holds for the player and for the address, whose figure leaves room for a club. A caller with
no token has only an address.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from math import inf
from typing import NamedTuple, Self

from citadels.engine.text import Sentence

MINUTE, DAY = 60, 86_400

TABLE: dict[str, "Limit"] = {}
"""Every limit that an operator can change, by name. A feature may declare one in its own folder."""


@dataclass(frozen=True, eq=False)
class Limit:
    """How many of something a caller may have at one time."""

    name: str
    player: int
    address: int

    def __post_init__(self) -> None:
        TABLE[self.name] = self


@dataclass(frozen=True, eq=False)
class Rate(Limit):
    """How many of something a caller may use in a `MINUTE` or a `DAY`."""

    what: Sentence
    seconds: int = MINUTE


@dataclass(frozen=True, eq=False)
class Turns:
    """How much of one kind of work runs at one time. The rest waits, and callers take turns."""

    player: int
    address: float = inf
    total: float = inf


GAMES = Limit("games", 200, 2000)
STREAMS = Limit("streams", 400, 10_000)
PLAYS = Limit("plays", 2, 16)  # each may be receiving a request of any size

CHANGES = Rate("changes", 6000, 30_000, Sentence("rate_of_changes"))
CREATIONS = Rate("creations", 1200, 2400, Sentence("rate_of_creations"))
IMPORTS = Rate("imports", 60, 120, Sentence("rate_of_imports"))
INVITES = Rate("invites", 600, 1200, Sentence("rate_of_invitations"))
GUESSES = Rate("guesses", 15, 30, Sentence("rate_of_wrong_codes"))
LOOKUPS = Rate("lookups", 30, 120, Sentence("rate_of_usernames"))
CHATS = Rate("chats", 30, 600, Sentence("rate_of_chat"))
REVIEWS = Rate("reviews", 5, 20, Sentence("rate_of_reviews"))
HINTS = Rate("hints", 60, 240, Sentence("rate_of_hints"))
KILOBYTES = Rate("kilobytes", 200_000, 1_000_000, Sentence("rate_of_kilobytes"), DAY)

CALLS = Turns(8, 32, 128)  # every call that names no other turns
MOVES = Turns(64, 2048)
PASSWORDS = Turns(2, 2, 4)  # hashing one is slow
UPLOADS = Turns(1, 2, 4)  # as large as a record, and read only for a player
REQUESTS = Turns(2, 8)  # gRPC tells a request's size only once all of it is in memory
HISTORIES = Turns(2, 8)  # large queries
BOT_MOVES = Turns(3, 8)  # bots at pace 0 would take the whole node

# The flags of `citadels serve` that are short for figures of the table.
_SHORT = {
    "creations_per_minute": ["creations_per_address"],
    "imports_per_minute": ["imports_per_address"],
    "invitations_per_minute": ["invites_per_address"],
    "guesses_per_minute": ["guesses_per_address", "lookups_per_address"],
    "chats_per_minute": ["chats_per_player"],
    "reviews_per_minute": ["reviews_per_address"],
    "hints_per_minute": ["hints_per_address"],
}


class Figures(NamedTuple):
    player: int
    address: int


@dataclass(frozen=True)
class Limits:
    """A site's sizes, and the figures of the table that its operator has changed."""

    message_bytes: int = 64 * 1024
    record_bytes: int = 4 * 1024 * 1024
    name_length: int = 32
    page_size: int = 100
    invitations_per_player: int = 500  # that wait for the player's answer
    chat_length: int = 500
    cached_games: int = 12_000
    cached_players: int = 100_000
    changed: Mapping[str, int] = field(default_factory=dict)  # such as "chats_per_player"

    @classmethod
    def named(cls, given: Mapping[str, int]) -> Self:
        """From sizes and figures by name. Raises `KeyError` for a name that is neither."""
        known = {f"{name}_per_{whom}" for name in TABLE for whom in Figures._fields}
        changed = {
            full: figure
            for name, figure in given.items()
            if name not in SIZES
            for full in _SHORT.get(name, [name])
        }
        if unknown := changed.keys() - known:
            raise KeyError(min(unknown))
        return cls(**{name: given[name] for name in SIZES & given.keys()}, changed=changed)

    def of(self, limit: Limit) -> Figures:
        """When only one of a limit's figures is raised, the other rises in proportion."""
        player, address = (self.changed.get(f"{limit.name}_per_{x}", 0) for x in Figures._fields)
        return Figures(
            player or max(limit.player, limit.player * address // limit.address),
            address or max(limit.address, limit.address * player // limit.player),
        )


SIZES = {one.name for one in fields(Limits)} - {"changed"}
