"""A request's fields in the query of an address, as in `?pageSize=3&setup.seats=4`."""

import json
from typing import Any
from urllib.parse import parse_qs

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

_BOOLEANS = {"true": True, "false": False, "": True}
_DEEPEST = 8  # no request nests its messages so deep


def query_as_json(query: bytes, request: type[Message]) -> bytes:
    """The same request in JSON. Whatever is wrong with it stays, for the JSON parser to refuse."""
    fields: dict[str, Any] = {}
    for path, texts in parse_qs(query.decode(errors="replace"), keep_blank_values=True).items():
        *outer, name = path.split(".", _DEEPEST)
        within: Any = fields
        message: Any = request.DESCRIPTOR
        for step in outer:
            if not isinstance(within.get(step), dict):
                within[step] = {}
            within, field = within[step], field_named(message, step)
            message = field.message_type if field else None
        within[name] = _value(field_named(message, name), texts)
    return json.dumps(fields).encode()


def field_named(message: Descriptor | None, name: str) -> FieldDescriptor | None:
    fields = message.fields if message else ()
    return next((field for field in fields if name in (field.name, field.camelcase_name)), None)


def is_list(field: FieldDescriptor) -> bool:
    is_map = field.message_type and field.message_type.GetOptions().map_entry
    return field.default_value == [] and not is_map


def _value(field: FieldDescriptor | None, texts: list[str]) -> object:
    """Protobuf's JSON takes every scalar as a string, but for a boolean."""
    is_boolean = field is not None and field.type == field.TYPE_BOOL
    values = [_BOOLEANS.get(text.lower(), text) if is_boolean else text for text in texts]
    return values if len(values) > 1 or (field and is_list(field)) else values[0]
