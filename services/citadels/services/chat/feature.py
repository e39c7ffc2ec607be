"""Chat's place in a node."""

from citadels.services.chat import schema
from citadels.services.chat.rooms import Rooms
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.parts import Parts


def _start(parts: Parts) -> None:
    parts.build(Rooms)


CHAT = Feature(_start, schema)
