"""The API's `Action` message: what everyone may know of an event, apart from its facts."""

from collections.abc import Mapping
from functools import lru_cache

from citadels.engine.text import Language
from citadels.services.presenting.seat_names import labels_of
from citadels.tables.events import (
    Author,
    Barred,
    Created,
    CrownSet,
    Decided,
    Extended,
    Invited,
    Left,
    Moved,
    Mover,
    Resigned,
    Returned,
    Seated,
    Started,
    Stopped,
    TakenBack,
    Uninvited,
    Unseated,
)
from citadels.tables.table import Occupant, Table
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
    Resigned: pb.ACTION_KIND_RESIGNED,
    TakenBack: pb.ACTION_KIND_TAKEN_BACK,
    Decided: pb.ACTION_KIND_DECIDED,
    Stopped: pb.ACTION_KIND_STOPPED,
}
_MOVERS = {"player": pb.MOVER_PLAYER, "bot": pb.MOVER_BOT, "clock": pb.MOVER_CLOCK}


def describe_action(table: Table, names: Mapping[str, str], language: Language) -> bytes:
    event, seat, name = table.event, 0, ""
    if isinstance(event, Moved) and event.mover != "clock":
        return _plain_move(event.play.seat, event.mover, event.bot)
    action = pb.Action(kind=_KINDS[type(event)])
    if isinstance(event, Unseated | Left | Resigned | Stopped) and (by := event.by):
        action.by_role = pb.Role.Value(f"ROLE_{by.role.upper()}")
        if by.role != "moderator" and table.outline.imported_at is None:
            action.by_player_id = by.player
    match event:
        case Moved():
            action.mover, action.bot = pb.MOVER_CLOCK, event.bot
            sentence, seat = "timed_out", event.play.seat
        case Left(replaced=False, by=Author(role)) | Unseated(by=Author(role)) if event.seat:
            sentence, seat = f"removed_by_{role}", event.seat
        case Resigned(by=Author(role)):
            sentence, seat = f"removed_by_{role}", event.seat
        case TakenBack():
            action.undone_revision = event.revision
            sentence, seat = "taken_back", table.waiting_on
        case Resigned():
            sentence, seat = "resigned", event.seat
        case Decided():
            sentence, seat = "claimed" if event.claimed_by else "conceded", event.claimed_by
        case Stopped("aborted", Author(role)):
            sentence = f"aborted_by_{role}"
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
        case Stopped("cancelled", Author("moderator" | "operator" as role)):
            sentence = f"aborted_by_{role}"
        case Stopped(reason="cancelled") if not table.outline.host:
            sentence = "closed"
        case Stopped():
            sentence = event.reason
    if seat:
        seats = list(table.outline.seats)
        if isinstance(event, Unseated):
            seats[seat - 1] = Occupant(event.player, event.bot)
        elif isinstance(event, Invited | Uninvited):
            seats[seat - 1] = Occupant(event.player)
        name = labels_of(seats, names)[seat - 1] or language.seat(seat)
    action.seat, action.text = seat, language.action(sentence, name)
    return action.SerializeToString()


@lru_cache(1024)
def _plain_move(seat: int, mover: Mover, bot: str) -> bytes:
    return pb.Action(
        kind=pb.ACTION_KIND_MOVED, seat=seat, mover=_MOVERS[mover], bot=bot
    ).SerializeToString()
