"""Whether joining an update's serialised parts by hand pays, beside protobuf's own way."""

import timeit

from benchmarks.figures import Figure
from benchmarks.rig import Rig
from benchmarks.scripts import script
from citadels import engine
from citadels.engine.text import find_language
from citadels.services.presenting.update_parts import Boards
from citadels.services.presenting.wire_format import field
from citadels.v1.game_pb2 import WatchGameResponse
from citadels.v1.table_pb2 import Update

_TIMES = 2000


async def measure(rig: Rig) -> list[Figure]:
    events = script(0).events
    view = engine.view(engine.fold(events[: len(events) // 2]), engine.SPECTATOR)
    board = Boards().board(view, find_language("en"))
    head = Update(game_id="benchmark", revision=len(events)).SerializeToString()

    def by_hand() -> bytes:
        return field(1, head + field(Update.VIEW_FIELD_NUMBER, board))

    def by_library() -> bytes:
        response = WatchGameResponse()
        response.update.MergeFromString(head)
        response.update.view.MergeFromString(board)
        return response.SerializeToString()

    ours, theirs = (
        1e6 * min(timeit.repeat(join, number=_TIMES)) / _TIMES for join in (by_hand, by_library)
    )
    return [
        Figure("join_us", "Joining one viewer's update from its serialised parts", ours, "µs"),
        Figure("library_join_us", "The same through protobuf's own classes", theirs, "µs"),
    ]
