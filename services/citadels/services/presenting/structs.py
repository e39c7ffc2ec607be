"""Between the engine's structs and the API's messages, which have the same fields."""

from collections.abc import MutableSequence
from typing import Any, TypeVar

import msgspec
from google.protobuf.message import Message

from citadels import engine
from citadels.v1 import board_pb2 as pb

M = TypeVar("M", bound=Message)
S = TypeVar("S", bound=msgspec.Struct)


def to_message(struct: msgspec.Struct, kind: type[M]) -> M:
    return kind(**msgspec.to_builtins(struct))


def to_struct(message: Message, kind: type[S]) -> S:
    """The struct of that kind. Fields that only the message has are dropped."""
    return msgspec.convert(_fields(message), kind)


def to_move(move: pb.Move) -> engine.Move:
    """As `to_struct` would, but several times faster."""
    return engine.Move(
        move.verb,
        move.seat,
        move.character,
        move.district,
        move.other_district,
        move.option,
        move.count,
        tuple(move.items),
    )


def _fields(message: Message) -> dict[str, Any]:
    fields = {}
    for field, value in message.ListFields():
        repeated = isinstance(value, MutableSequence)
        if field.message_type is None:
            fields[field.name] = tuple(value) if repeated else value
        else:
            fields[field.name] = [*map(_fields, value)] if repeated else _fields(value)
    return fields
