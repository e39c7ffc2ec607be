"""Chat's place in a node."""

from citadels.services.chat import schema
from citadels.services.chat.rooms import SWEEP_SECONDS, Rooms
from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.parts import Parts
from citadels.services.runtime.topics import HintTopics


def _start(parts: Parts) -> None:
    rooms = parts.build(Rooms, hints=parts[HintTopics].by_key("chat"))
    parts[Background].every(SWEEP_SECONDS, rooms.sweep)


CHAT = Feature(_start, schema)
