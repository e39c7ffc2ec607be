"""The API's `Action` message: what everyone may know of an event, apart from its facts."""

from collections.abc import Mapping

from citadels.engine.text import Language
from citadels.services.outlines import name_of
from citadels.tables.events import (
    Created,
    Extended,
    Left,
    Moved,
    Returned,
    Seated,
    Started,
    Stopped,
    Unseated,
)
from citadels.tables.table import Seat, Table
from citadels.v1 import table_pb2 as pb

_KINDS = {
    Created: pb.ACTION_KIND_CREATED,
    Seated: pb.ACTION_KIND_SEATED,
    Unseated: pb.ACTION_KIND_UNSEATED,
    Started: pb.ACTION_KIND_STARTED,
    Moved: pb.ACTION_KIND_MOVED,
    Left: pb.ACTION_KIND_LEFT,
    Returned: pb.ACTION_KIND_RETURNED,
    Extended: pb.ACTION_KIND_EXTENDED,
    Stopped: pb.ACTION_KIND_STOPPED,
}
_MOVERS = {"player": pb.MOVER_PLAYER, "bot": pb.MOVER_BOT, "clock": pb.MOVER_CLOCK}


def describe_action(table: Table, names: Mapping[str, str], language: Language) -> pb.Action:
    event, seat, name = table.event, 0, ""
    action = pb.Action(kind=_KINDS[type(event)])
    match event:
        case Moved():
            action.seat, action.mover = event.play.seat, _MOVERS[event.mover]
            if event.mover != "clock":
                return action
            sentence, seat = "timed_out", event.play.seat
        case Created():
            sentence, name = "created", names.get(event.host, "")
        case Seated():
            sentence, seat = "seated", event.seat
        case Unseated():
            sentence, seat = "unseated" if event.seat else "host_left", event.seat
            name = name_of(seat, Seat(event.player, event.bot), names)
        case Left():
            sentence, seat = "held" if event.timed_out else "left", event.seat
        case Returned():
            sentence, seat = "returned", event.seat
        case Started():
            sentence = "started"
        case Extended():
            sentence = "extended"
        case Stopped():
            sentence = event.reason
    if seat:
        name = name or name_of(seat, table.outline.seats[seat - 1], names) or language.seat(seat)
    action.seat = seat
    action.text = language.action(sentence, name)
    return action
