"""The ids of Server-Sent Events, by which a stream resumes.

An id is an update's revision or a feed entry's position, and then its time in milliseconds. The
time lets the server refuse a reader who has seen what a restored database has lost.
"""

import re
from typing import Any, NamedTuple, Protocol

from google.protobuf.message import Message

from citadels.tables.refusal import Refusal


class EventId(NamedTuple):
    number: int
    milliseconds: int = 0

    def __str__(self) -> str:
        return f"{self.number}/{self.milliseconds}" if self.milliseconds else str(self.number)

    @classmethod
    def parse(cls, text: str) -> "EventId":
        if not (parts := re.fullmatch(r"([0-9]{1,18})(?:/([0-9]{1,14}))?", text)):
            raise Refusal("BAD_REQUEST", "unknown_event_id")
        return cls(int(parts[1]), int(parts[2] or 0))


class Numbering(Protocol):
    def id_of(self, response: Any) -> EventId | None: ...

    def resume(self, request: Any, last: EventId) -> None: ...


class _Revisions:
    def id_of(self, response: Any) -> EventId | None:
        update = response.update
        return EventId(update.revision, update.time.ToMilliseconds()) if update.revision else None

    def resume(self, request: Any, last: EventId) -> None:
        request.after_revision = min(last.number, 2**31 - 1)
        if last.milliseconds and hasattr(request, "known"):
            request.known.revision = request.after_revision
            request.known.time.FromMilliseconds(last.milliseconds)


class _Positions:
    def id_of(self, response: Any) -> EventId:
        if not response.HasField("entry"):
            return EventId(response.position)
        return EventId(response.entry.position, response.entry.time.ToMilliseconds())

    def resume(self, request: Any, last: EventId) -> None:
        for start in "from_end", "after_game_id", "after_time":
            request.ClearField(start)
        request.after_position = last.number
        if last.milliseconds:
            request.after_time.FromMilliseconds(last.milliseconds)


def numbering_of(request: type[Message], response: type[Message]) -> Numbering | None:
    """How a stream resumes, by the names of its fields. Any other stream starts again."""
    takes, gives = request.DESCRIPTOR.fields_by_name, response.DESCRIPTOR.fields_by_name
    if "after_revision" in takes and "update" in gives:
        return _Revisions()
    if "after_position" in takes and "entry" in gives:
        return _Positions()
    return None
