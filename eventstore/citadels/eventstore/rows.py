"""What goes into the store and comes out. Times are milliseconds since 1970, and JSON is UTF-8.

JSON comes back equal in value, but PostgreSQL chooses its spacing and the order of its keys.
"""

from typing import NamedTuple


class NewEvent(NamedTuple):
    """An event to append. `format` is the version of its payload's layout."""

    at: int
    format: int
    payload: bytes


class StoredEvent(NamedTuple):
    """A committed event."""

    revision: int
    at: int
    format: int
    payload: bytes


class Listing(NamedTuple):
    """The lists that a game is on, what they say of it, and its place in them."""

    labels: tuple[str, ...]
    summary: bytes
    sort_key: int


class Listed(NamedTuple):
    """A line of a list."""

    game_id: str
    sort_key: int
    summary: bytes


class Milestone(NamedTuple):
    """What an event means to the feed. A game's milestones differ in `kind` or in `at`."""

    kind: str
    at: int
    payload: bytes


class Entry(NamedTuple):
    """A milestone in the feed."""

    position: int
    game_id: str
    kind: str
    at: int
    payload: bytes


class Share(NamedTuple):
    """How much of a list's top one owner may take. A row with no owner is always within it."""

    owner: str  # the field of a row's summary that names them
    rows: int
    newest: int  # rows with a higher sort key are left out, so that pages do not shift
