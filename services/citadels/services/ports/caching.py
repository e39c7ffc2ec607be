"""Which answers to a GET a browser or a proxy may keep."""

from google.protobuf.message import Message

from citadels.services.ports.calls import Call
from citadels.v1.game_pb2 import GetGameResponse
from citadels.v1.table_pb2 import GAME_STATE_ENDED

# Only a minute, since a player of an ended game can still be renamed or erased.
SETTLED = "public, max-age=60"


def is_settled(call: Call, response: Message) -> bool:
    """Whether the answer is a public game that has ended."""
    if call.needs_member or not isinstance(response, GetGameResponse):
        return False
    game = response.update.game
    return game.state == GAME_STATE_ENDED and not game.private
