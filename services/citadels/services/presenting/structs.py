"""Between the engine's structs and the API's messages, which have the same fields."""

from collections.abc import MutableSequence
from typing import Any, TypeVar

import msgspec
from google.protobuf.message import Message

M = TypeVar("M", bound=Message)
S = TypeVar("S", bound=msgspec.Struct)


def to_message(struct: msgspec.Struct, kind: type[M]) -> M:
    return kind(**msgspec.to_builtins(struct))


def to_struct(message: Message, kind: type[S]) -> S:
    """The struct of that kind. Fields that only the message has are dropped."""
    return msgspec.convert(_fields(message), kind)


def _fields(message: Message) -> dict[str, Any]:
    fields = {}
    for field, value in message.ListFields():
        repeated = isinstance(value, MutableSequence)
        if field.message_type is None:
            fields[field.name] = tuple(value) if repeated else value
        else:
            fields[field.name] = [*map(_fields, value)] if repeated else _fields(value)
    return fields
