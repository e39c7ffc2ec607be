"""An append, in the form that the database's `append_events` function takes."""

from collections.abc import Sequence

import msgspec
from msgspec import Raw
from sqlalchemy import text

from citadels.eventstore.errors import Rejected
from citadels.eventstore.rows import Listing, Milestone, NewEvent

APPEND = text("SELECT append_events(:first_game, CAST(:batch AS jsonb))")

_encode = msgspec.json.Encoder().encode
_scan = msgspec.json.Decoder(Raw).decode


def encode_append(
    game_id: str,
    revision: int,
    events: Sequence[NewEvent],
    due: int | None,
    listing: Listing | None,
    milestones: Sequence[Milestone] = (),
    follows: int | None = None,
) -> bytes:
    """One element of a batch."""
    if not events:
        raise Rejected("An append needs at least one event.")
    append = {
        "game_id": game_id,
        "revision": revision,
        "events": [(at, version, _checked(payload)) for at, version, payload in events],
        "due": due,
        "follows": follows,
    }
    try:
        if listing is not None:
            append["listing"] = Raw(encode_listing(listing))
        if milestones:
            append["milestones"] = Raw(encode_milestones(milestones))
        return _encode(append)
    except UnicodeError:
        raise Rejected("A game's id and labels must be valid Unicode.") from None


def encode_listing(listing: Listing) -> bytes:
    """The argument of the database's `list_game` function."""
    return _encode(listing._asdict() | {"summary": _checked(listing.summary)})


def encode_milestones(milestones: Sequence[Milestone]) -> bytes:
    """The argument of the database's `queue_milestones` function."""
    return _encode([(kind, at, _checked(payload)) for kind, at, payload in milestones])


def _checked(document: bytes) -> Raw:
    # Spliced in unchecked, a fragment of JSON could reach into its neighbours in the batch.
    try:
        document.decode()
        return _scan(document)
    except (ValueError, RecursionError):
        raise Rejected("A payload or summary is not valid JSON.") from None
