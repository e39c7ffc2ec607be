"""Streams of other things than games. Their ids begin with their kind, as in `tournament:ID`."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from citadels.eventstore.appends import APPEND, encode_append
from citadels.eventstore.rows import NewEvent


class StreamKind(NamedTuple):
    """`EventStore` reads and prunes such a stream like a game, given its `stream_id`."""

    name: str

    def stream_id(self, own_id: str) -> str:
        return f"{self.name}:{own_id}"

    def append(
        self,
        connection: Connection,
        own_id: str,
        revision: int,
        events: Sequence[NewEvent],
        follows: int | None = None,
    ) -> bool:
        """Appends in the caller's transaction. False where `EventStore.append` has a `Conflict`."""
        stream_id = self.stream_id(own_id)
        encoded = encode_append(stream_id, revision, events, None, None, follows=follows)
        values = {"first_game": stream_id, "batch": f"[{encoded.decode()}]"}
        return not connection.scalar(APPEND, values)


def split_id(stream_id: str) -> tuple[StreamKind, str]:
    """A stream's kind, and its own id. A game's kind has an empty name."""
    name, _, own_id = stream_id.rpartition(":")
    return StreamKind(name), own_id
