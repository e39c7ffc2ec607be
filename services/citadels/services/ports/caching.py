"""Which answers to a GET a browser or a proxy may keep."""

from citadels.services.ports.calls import Call
from citadels.v1.game_pb2 import GetGameResponse
from citadels.v1.table_pb2 import GAME_STATE_ENDED

# Only a minute, since a player of an ended game can still be renamed or erased.
SETTLED = "public, max-age=60"


def is_settled(call: Call, response: bytes) -> bool:
    """Whether the answer is a public game that has ended."""
    if call.needs_member or call.response_type is not GetGameResponse:
        return False
    game = GetGameResponse.FromString(response).update.game
    return game.state == GAME_STATE_ENDED and not game.private
