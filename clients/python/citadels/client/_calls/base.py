"""What the calls of every service share."""

import uuid
from collections.abc import Iterable
from datetime import timedelta
from typing import Literal, TypeAlias

from google.protobuf.duration_pb2 import Duration

from citadels.client._connection import Connection
from citadels.v1.board_pb2 import Move
from citadels.v1.game_pb2 import KnownUpdate, MakeMoveRequest
from citadels.v1.table_pb2 import Perspective, Update

Eyes: TypeAlias = int | Literal["spectator", "open"] | None


class Calls:
    def __init__(self, server: Connection) -> None:
        self._server = server


def to_perspective(eyes: Eyes) -> Perspective | None:
    match eyes:
        case None:
            return None
        case "spectator":
            return Perspective(spectator=True)
        case "open":
            return Perspective(open=True)
        case int():
            return Perspective(seat=eyes)
    raise ValueError(f'A perspective is a seat\'s number, "spectator" or "open", not {eyes!r}.')


def to_known(update: Update) -> KnownUpdate:
    return KnownUpdate(revision=update.revision, time=update.time)


def to_move_request(
    update: Update, answer: Move | str, items: Iterable[str], language: str
) -> MakeMoveRequest:
    request = MakeMoveRequest(
        game_id=update.game_id,
        prompt_revision=update.view.prompt.revision,
        known=to_known(update) if update.HasField("time") else None,
        language=language,
    )
    if isinstance(answer, str):
        request.notation = " ".join([answer.removesuffix("*"), *items])
    else:
        request.move.CopyFrom(answer)
        request.move.items.extend(items)
    return request


def to_duration(time: timedelta | None) -> Duration | None:
    if time is None:
        return None
    duration = Duration()
    duration.FromTimedelta(time)
    return duration


def new_request_id() -> str:
    return str(uuid.uuid4())
