"""The API's `Action` message: what everyone may know of an event, apart from its facts."""

from collections.abc import Mapping
from functools import cache

from citadels.engine.text import Language
from citadels.services.presenting.seat_names import labels_of
from citadels.tables.events import (
    Barred,
    Created,
    CrownSet,
    Extended,
    Invited,
    Left,
    Moved,
    Returned,
    Seated,
    Started,
    Stopped,
    Uninvited,
    Unseated,
)
from citadels.tables.table import Seat, Table
from citadels.v1 import table_pb2 as pb

_KINDS = {
    Created: pb.ACTION_KIND_CREATED,
    Seated: pb.ACTION_KIND_SEATED,
    Unseated: pb.ACTION_KIND_UNSEATED,
    Invited: pb.ACTION_KIND_INVITED,
    Uninvited: pb.ACTION_KIND_UNINVITED,
    Barred: pb.ACTION_KIND_BARRED,
    CrownSet: pb.ACTION_KIND_CROWN_SET,
    Started: pb.ACTION_KIND_STARTED,
    Moved: pb.ACTION_KIND_MOVED,
    Left: pb.ACTION_KIND_LEFT,
    Returned: pb.ACTION_KIND_RETURNED,
    Extended: pb.ACTION_KIND_EXTENDED,
    Stopped: pb.ACTION_KIND_STOPPED,
}
_MOVERS = {"player": pb.MOVER_PLAYER, "bot": pb.MOVER_BOT, "clock": pb.MOVER_CLOCK}


def describe_action(table: Table, names: Mapping[str, str], language: Language) -> bytes:
    event, seat, name, mover = table.event, 0, "", pb.MOVER_UNSPECIFIED
    match event:
        case Moved():
            mover = _MOVERS[event.mover]
            if event.mover != "clock":
                return _plain_move(event.play.seat, mover)
            sentence, seat = "timed_out", event.play.seat
        case Created():
            sentence, name = "created", names.get(event.host, "")
        case Seated():
            sentence, seat = "seated", event.seat
        case Unseated():
            sentence, seat = "unseated" if event.seat else "host_left", event.seat
        case Invited():
            sentence, seat = "invited", event.seat
        case Uninvited():
            sentence, seat = "declined" if event.declined else "uninvited", event.seat
        case Barred():
            sentence = "barred"
        case CrownSet():
            sentence, seat = "crown_set" if event.seat else "crown_unset", event.seat
        case Left(replaced=True):
            sentence, seat = "replaced", event.seat
        case Left():
            sentence, seat = "held" if event.timed_out else "left", event.seat
        case Returned():
            sentence, seat = "returned", event.seat
        case Started():
            sentence = "started"
        case Extended():
            sentence = "extended"
        case Stopped(reason="cancelled") if not table.outline.host:
            sentence = "closed"
        case Stopped():
            sentence = event.reason
    if seat:
        seats = list(table.outline.seats)
        if isinstance(event, Unseated):
            seats[seat - 1] = Seat(event.player, event.bot)
        elif isinstance(event, Invited | Uninvited):
            seats[seat - 1] = Seat(event.player)
        name = labels_of(seats, names)[seat - 1] or language.seat(seat)
    text = language.action(sentence, name)
    return pb.Action(
        kind=_KINDS[type(event)], seat=seat, mover=mover, text=text
    ).SerializeToString()


@cache
def _plain_move(seat: int, mover: pb.Mover.ValueType) -> bytes:
    return pb.Action(kind=pb.ACTION_KIND_MOVED, seat=seat, mover=mover).SerializeToString()
